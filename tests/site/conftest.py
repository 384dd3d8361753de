import pytest
from playwright.sync_api import sync_playwright

from tests.site.browser import launch_for_tests
from tests.site.driver import Site
from tests.site.framing import course_site
from tests.site.hosting import built_site, serve


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    return built_site(tmp_path_factory.mktemp("host") / "courses" / "stats 101")


@pytest.fixture(scope="session")
def site_url(site_folder):
    """The built site, under a sub-path of a server that sends no special headers."""
    with serve(site_folder.parents[1]) as origin:
        yield f"{origin}/courses/stats%20101/"


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright, launch_for_tests(playwright) as chromium:
        yield chromium


@pytest.fixture(scope="session")
def running_site(browser, site_url):
    with Site(browser, site_url) as shared:
        yield shared


@pytest.fixture
def site(running_site):
    """A tab that tests share, so that Python starts once. `site.open(route)` opens a page afresh."""
    yield running_site
    running_site.check()


@pytest.fixture
def new_site(browser, site_url):
    """Makes tabs in fresh browser profiles: `new_site(viewport=..., color_scheme=...)`."""
    made = []

    def make(url=site_url, **options):
        made.append(Site(browser, url, **options))
        return made[-1]

    yield make
    for one in made:
        one.context.close()
    for one in made:
        one.check()


@pytest.fixture
def host(new_site, site_folder, tmp_path):
    """Opens a course page on another site: `host('<iframe src="SITE#/ridge?embed=1"></iframe>')`."""
    with course_site(new_site, site_folder, tmp_path) as show:
        yield show
