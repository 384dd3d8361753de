from tests.site.tour import memory_in_use, tour


def test_memory_stops_growing_over_three_tours_of_the_lessons(site):
    tour(site)
    tour(site)
    second = memory_in_use(site)
    tour(site)
    third = memory_in_use(site)
    assert third["Python objects"] < second["Python objects"] * 1.01
    assert third["page nodes"] < second["page nodes"] * 1.05
    assert third["JavaScript bytes"] < second["JavaScript bytes"] + 3e6
