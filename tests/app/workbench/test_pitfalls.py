"""Messy files and hasty choices never give a number that looks better than it is."""

import csv
import io

import pytest

from tests.app.workbench.student import Student, file


def rents(extra="notes", cell=lambda i: {0: "call first", 1: "pets"}.get(i % 10, "")):
    rows = (f"{20 + 7 * i % 50},{['North', 'South'][i % 2]},{i * 37 % 11},{cell(i)}" for i in range(40))
    return "\n".join([f"area,district,rent,{extra}", *rows])


def opened(text):
    return Student(data="iris").upload(text)


def test_a_mostly_empty_column_is_neither_target_nor_feature_unasked():
    student = opened(rents())
    assert (student.project.target, student.project.features) == ("rent", ("area", "district"))
    assert "80% missing" in student.text
    assert "left out" not in student.text


def test_a_column_with_few_rows_in_each_category_starts_unselected():
    assert opened(rents("street", lambda i: f"street {i % 25}")).project.features == ("area", "district")


def test_the_former_target_becomes_a_feature_if_every_column_was_one():
    assert opened(rents()).send("target", "area").project.features == ("district", "rent")


def test_yes_is_the_positive_class_whatever_its_place_in_the_alphabet():
    project = opened(rents("let", lambda i: "Yes" if i % 3 else "no")).project
    assert (project.positive, project.negative) == ("Yes", "no")


def test_words_among_the_targets_numbers_are_pointed_out_and_mended_in_one_click():
    student = opened("size,price\n" + "".join(f"{i},{3 * i + 5 if i % 9 else 'ask'}\n" for i in range(40)))
    assert "“price” is mostly numbers" in student.send("tab", "fit").text
    student.send("strays-1")
    assert student.weights["size"] == pytest.approx(3)
    assert "5 rows left out" in student.text


def test_gaps_can_be_filled_from_the_notice_that_counts_them():
    student = Student(data=file(rents("age", lambda i: i % 7 or "")), target="rent", test=0)
    assert student.table("Errors")["Training"]["N"] == 34
    assert student.send("fill-gaps").table("Errors")["Training"]["N"] == 40


def test_a_small_file_can_be_tuned_and_compared():
    student = opened("x,y\n" + "".join(f"{x},{2 * x + x % 3}\n" for x in range(9)))
    assert student.send("auto-tune").send("tab", "compare").problems == []


@pytest.mark.parametrize(("name", "value"), [("seed", "1"), ("test", "0.3"), ("target", "area")])
def test_another_test_set_is_hidden_again(name, value):
    student = Student(data=file(rents()), revealed=True).send("degree", "2")
    assert "Test" in student.table("Errors")
    assert "Test" not in student.send(name, value).table("Errors")


def test_a_diverged_solver_is_never_passed_off_as_a_fit():
    models = [{"kind": "descent", "step": 5}, {"kind": "least_squares"}]
    student = Student(data=file(rents()), models=models, revealed=True)
    assert "did not converge. Diverged" in student.text
    assert "no fit to predict with" in student.send("tab", "predict").problems[0]
    assert not student.view.readouts
    assert list(student.send("tab", "compare").table("Fitted to all")) == ["Least squares"]
    saved = student.send("tab", "export").send("export-csv").downloaded().data
    assert "predicted by Gradient descent (diverged)" in next(csv.reader(io.StringIO(saved.decode())))


@pytest.mark.parametrize("tab", ["fit", "predict", "compare"])
def test_a_solver_that_ran_out_of_steps_says_so_beside_its_numbers(tab):
    models = [{"kind": "descent", "max_iterations": 1}]
    student = Student(data=file(rents()), models=models, revealed=True, tab=tab)
    assert "Gradient descent did not converge" in student.text


def test_a_file_to_predict_may_spell_a_category_in_other_capitals():
    student = Student(data=file(rents()), tab="predict")
    student.upload("area,district\n30,south\n30,North\n", to="new-rows")
    predicted = student.table("Predictions for")[1]["predicted rent"]
    assert "count as one category: “south” where the first file has “South”" in student.text
    assert student.send("input-0", "30").send("input-1", "South").readout("Predicted rent") == pytest.approx(
        predicted
    )


def test_a_test_file_spelled_another_way_or_equal_to_the_training_file_is_pointed_out():
    student = Student(data=file(rents()), split="files")
    assert (
        "“south” where the first file has “South”"
        in student.upload(rents().replace("South", "south"), to="test_data").problems[0]
    )
    assert "two parts of the split" in student.upload(rents(), to="test_data").problems[0]


@pytest.mark.parametrize(
    ("typed", "message"), [("", "Give a value for area."), ("-5", "“log(area)” has no finite value")]
)
def test_a_query_without_a_prediction_says_why(typed, message):
    student = Student(data=file(rents()), features=["log(area)"], tab="predict").send("input-0", typed)
    assert message in student.problems[0]
    assert "impute" not in student.problems[0]


def test_tuning_does_not_suggest_more_features_than_there_are():
    text = "a,b,c,y\n" + "".join(
        f"{i % 3},{i % 5},{i % 7},{i % 3 + i % 5 + i % 7 + i % 2 / 9}\n" for i in range(60)
    )
    student = Student(data=file(text), models=[{"kind": "subset", "tune": "size"}], tab="tune")
    assert "Keeping every feature does best" in student.text


def test_setting_a_tuned_value_by_hand_starts_from_the_chosen_one():
    student = Student(data=file(rents()), models=[{"kind": "ridge", "tune": "lam", "grid": "30, 70"}])
    tuned = student.weights
    assert student.send("untune").weights == tuned


def test_starting_over_leaves_the_old_work_stored():
    student = Student(data="houses").send("degree", "2").send("reset")
    assert student.stored[-1]["fresh"]


@pytest.mark.parametrize(("data", "positive"), [("cancer", "benign"), ("iris", "setosa")])
def test_choosing_another_positive_class_moves_no_test_row_into_training(data, positive):
    def training_rows():
        saved = student.send("export-csv").downloaded().data.decode("utf-8-sig")
        return [row["row"] for row in csv.DictReader(io.StringIO(saved))]

    student = Student(data=data, tab="export")
    before = training_rows()
    student.send("positive", positive)
    assert training_rows() == before


@pytest.mark.parametrize(
    ("name", "value"), [("task", "classes"), ("types", {"part": "rent", "value": "category"})]
)
def test_turning_a_number_into_classes_hides_the_new_test_rows(name, value):
    student = Student(data=file(rents()), revealed=True).send("tab", "data").send(name, value)
    assert "Test" not in student.send("tab", "fit").table("Errors")


def test_a_changed_type_that_the_next_file_cannot_take_is_forgotten():
    student = Student(data=file(rents("age", str)), target="rent", features=["area"], types={"age": "number"})
    assert student.upload(rents("age", lambda i: "old")).problems == []
    assert list(student.weights) == ["(intercept)", "area"]


def test_a_formula_without_a_column_is_no_model():
    assert "made from a column" in Student(data=file(rents()), features=["2"], tab="predict").problems[0]


def test_a_vote_with_an_empty_window_predicts_nothing_there():
    text = "x,y\n" + "".join(f"{x},{'ab'[x % 2]}\n" for x in range(20))
    vote = {"kind": "vote", "weights": "kernel", "kernel": "uniform", "bandwidth": 0.01}
    student = Student(data=file(text), models=[vote], revealed=True)
    assert "No prediction for 4 rows" in student.text
    assert student.table("Confusion matrix: training")["a"]["Predicted a"] == 8
    assert "holds no training row" in student.send("tab", "predict").send("input-0", "99").problems[0]
    saved = student.send("tab", "export").send("export-csv").downloaded().data.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(saved)))
    assert {row["predicted by k-NN vote"] for row in rows if row["part"] == "test"} == {""}


def test_a_part_of_the_target_is_not_said_to_give_the_answer_away():
    student = Student(data=file(rents()), target="rent / area", features=["area", "district"])
    assert not student.problems and not student.bench.objections
    assert "“area” shares a column with the target, so the two may go together" in student.text
    student.send("formula", "log(rent)")
    assert ["give the answer away" in problem for problem in student.problems] == [True, True]
    assert "made from the target" not in student.text


def test_only_the_gaps_of_rows_in_use_count_as_filled_in():
    work = {"data": "penguins", "target": "species", "features": ["sex"], "missing": "impute"}
    assert "11 gaps in “sex”" in Student(**work).text
    assert "5 gaps in “sex”" in Student(**work, positive="Gentoo", negative="Chinstrap").text


def test_a_logarithm_of_zero_is_not_passed_off_as_a_gap():
    text = rents("pets", lambda i: {0: "", 1: 0, 2: 0}.get(i % 10, i))
    student = Student(data=file(text), target="rent", features=["log(pets)"], missing="impute")
    assert "4 gaps in “log(pets)” filled in" in student.text
    assert "“log(pets)” has no finite value in 8 rows without a gap" in student.text
