"""The workbench's main job, by real clicks, against native core."""

import io

import openpyxl
import pytest
from playwright.sync_api import expect

import core
from tests.site.bench import bench_on, open_bench

FEATURES = ["bedrooms", "sqft_living", "grade", "lat"]


def test_fit_tune_and_compare_equal_native_core(site):
    bench = open_bench(site)
    assert "21,613 rows" in bench.element.inner_text()
    houses = core.load("houses")
    train = houses.take(core.split(len(houses), validation=0, test=0.2)[0])
    y = train["price"]
    first = core.Pipeline(core.DATASETS["houses"].features, core.LeastSquares()).fit(train, y)
    assert bench.weights() == pytest.approx([first.intercept_, *first.coef_], rel=1e-9)

    bench.pick(FEATURES)
    bench.show("Add a model")
    bench.click("Add Ridge")
    bench.click("Choose by cross-validation")
    bench.type("Values to try", "1, 100, 10000")
    ridge = core.Pipeline(FEATURES, core.Ridge())
    sweep = core.tune(ridge, "lam", [1, 100, 10000], train, y)
    assert bench.readout("Chosen penalty λ") == sweep.best
    curve = next(layer for layer in bench.layers("sweep") if layer["glyph"] == "Line")
    assert curve["y"] == pytest.approx(sweep.mean, rel=1e-6)

    bench.show("Add a model")
    bench.click("Add Lasso")
    bench.type("Penalty λ", "2e8")
    bench.show("Add a model")
    bench.click("Add k-NN")
    bench.type("Neighbours k", 15)
    bench.show("More settings")
    bench.toggle("Give this model its own features")
    bench.pick(["lat", "long"], own=True)
    bench.click("Compare")
    models = {
        "Least squares": core.Pipeline(FEATURES, core.LeastSquares()),
        "Ridge": core.Tuned(ridge, "lam", [1, 100, 10000]),
        "Lasso": core.Pipeline(FEATURES, core.Lasso(2e8)),
        "k-NN": core.Pipeline(["lat", "long"], core.NearestNeighbors(15)),
    }
    expected = core.compare(models, train, y)
    shown = bench.table("Cross-validation error")
    for name in models:
        assert shown[name]["CV MSE"] == pytest.approx(expected[name].mean, rel=1e-9)
    dots = [layer["x"] for layer in bench.layers("comparison") if layer["glyph"] == "Scatter"]
    assert dots[0] == pytest.approx(expected[expected.best].errors, rel=1e-6)


def test_a_long_job_asks_first_can_be_cancelled_and_offers_a_sample(site):
    tuned = {"kind": "knn", "tune": "k", "grid": "1 to 100"}
    features = core.load("houses").columns[3:]
    bench = open_bench(site, patient=False, features=features, models=[tuned], folds=20, tab="compare")
    while "Nested" not in bench.element.locator(".wb-notice").first.inner_text():
        bench.click("Run it anyway")  # on a busy machine, an earlier job may ask
    assert "would take about" in bench.element.locator(".wb-notice").inner_text()

    bench.element.get_by_role("button", name="Run it anyway").click()
    bench.element.get_by_role("progressbar", name="Nested").wait_for()
    bench.click("Cancel")
    assert "was cancelled" in bench.element.locator(".wb-notice").inner_text()

    bench.click("Use a sample of 2,000 rows for every model")
    bench = bench_on(site)
    assert "Every model uses a sample of 2,000 of the 17,290 training rows" in bench.element.inner_text()
    assert "k-NN" in bench.table("Cross-validation error")


def test_dropped_pasted_and_drawn_data(site):
    bench = open_bench(site)
    site.page.evaluate(
        """text => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], "dropped.csv"));
          const drop = new DragEvent("drop", { dataTransfer, bubbles: true });
          document.querySelector("footer").dispatchEvent(drop);
        }""",
        "x;y\r\n1,5;4\r\n2,5;6\r\n3,5;8\r\n4,5;10\r\n5,5;12",
    )
    site.settle()
    assert "semicolon" in bench.element.inner_text()
    bench.click("Fit")
    assert bench.weights() == pytest.approx([1, 2])

    bench.step("Data")
    bench.show("Paste cells")
    bench.element.get_by_role("textbox", name="Cells to paste").fill("x\ty\n1\t3\n2\t6\n3\t9\n4\t12")
    bench.click("Use these cells")
    assert bench.weights() == pytest.approx([0, 3], abs=1e-9)

    bench.choose("Data set", "Draw points")
    slope = bench.weights()[1]
    bench.drag("points", 8, (0.9, 0.1))
    dragged = bench.weights()[1]
    assert dragged < slope - 0.3
    bench.click("Undo")
    assert bench.weights()[1] > dragged


def test_a_workbook_is_read_in_the_page(site):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [("x", "y"), *((x, 3 * x - 2) for x in range(10))]:
        book.active.append(row)
    book.save(saved)
    bench = open_bench(site)
    bench.step("Data")
    bench.upload(("book.xlsx", saved.getvalue()))
    bench.click("Fit")
    assert bench.weights() == pytest.approx([-2, 3])


def test_hostile_column_names_stay_text(site):
    names = ["<img src=x onerror=alert(1)>", "=1+1", '"); print("']
    header = ",".join('"' + name.replace('"', '""') + '"' for name in names)
    rows = "".join(f"{i},{i * i % 7},{i % 5},{i + i % 3}\n" for i in range(30))
    bench = open_bench(site)
    bench.step("Data")
    bench.upload((f"{names[0]}.csv", f"{header},y\n{rows}".encode()))
    for tab in ("Data", "Predict", "Fit"):
        bench.click(tab)
        assert all(name in bench.element.locator(".wb-results").inner_text() for name in names)
    bench.pick(names[:1])
    bench.element.locator(".frame").first.hover(force=True)
    assert bench.element.locator(".x-label").first.text_content() == names[0]
    assert site.page.locator('img[src="x"]').count() == 0


def test_ten_times_the_houses_load_fit_and_tune_while_the_page_answers(site):
    houses = core.load("houses")
    header, body = houses.to_csv().split(b"\n", 1)
    bench = open_bench(site, models=[{"kind": "ridge", "tune": "lam"}], features=FEATURES, tab="tune")
    bench.step("Data")
    bench.element.locator("[data-send=upload]").set_input_files(
        {"name": "many.csv", "mimeType": "text/csv", "buffer": header + b"\n" + body * 10}
    )
    reading = bench.element.get_by_role("progressbar", name="Reading many.csv")
    reading.or_(bench.element.get_by_role("button", name="Run it anyway")).first.wait_for()
    bench.element.locator("#wb-step-split summary").click()
    bench.element.locator("#wb-step-split .wb-body").first.wait_for()
    bench.site.settle()
    assert "216,130 rows" in bench.element.inner_text()

    many = core.Table.stack([houses] * 10)
    copies = many["id"]  # the page keeps a house with its copies
    rows = core.split(len(many), validation=0, test=0.2, groups=copies)[0]
    train, folds = many.take(rows), core.make_folds(len(rows), 10, groups=copies[rows])
    for kind, model in (("Ridge", core.Ridge()), ("Lasso", core.Lasso())):
        if kind == "Lasso":
            bench.add(kind)
            bench.choose("Parameter", "Penalty λ")
        sweep = core.tune(core.Pipeline(FEATURES, model), "lam", None, train, train["price"], folds=folds)
        assert bench.readout("Its MSE") == pytest.approx(sweep.mean.min(), rel=1e-9)


def test_an_unclear_file_asks_where_the_question_is_seen(site):
    bench = open_bench(site)
    bench.step("Data")
    bench.upload(("dates.csv", b"when,y\n01/02/2020,1\n02/03/2020,2\n03/04/2020,5\n"))
    expect(bench.element.get_by_role("alert")).to_be_in_viewport(ratio=1)
    bench.click("Day first")
    expect(bench.summary("Data")).to_have_text("dates.csv · 3 rows")
