"""The main job in Firefox and WebKit, through WebDriver. `make test-engines` runs it."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

import core
from tests.site.driver import SETTLED
from tests.site.hosting import built_site, serve


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.fail(f"{names[0]} is not on PATH")


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox-esr")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    return webdriver.WebKitGTK(
        webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(program("WebKitWebDriver"))
    )


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with serve(built_site(tmp_path_factory.mktemp("site"))) as origin:
        yield origin


class Tab:
    def __init__(self, driver):
        self.driver = driver

    def find(self, path):
        element = WebDriverWait(self.driver, 120).until(lambda driver: driver.find_element(By.XPATH, path))
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def settle(self):
        state = WebDriverWait(self.driver, 120, 0.05).until(
            lambda driver: driver.execute_script(f"return {SETTLED}")
        )
        assert state == "ready", self.driver.find_element(By.ID, "failure").text
        assert not self.driver.find_element(By.ID, "notice").is_displayed()

    def click(self, label):
        self.find(f"//button[normalize-space()='{label}']").click()
        self.settle()

    def type(self, label, text):
        box = self.find(f"//label[span='{label}']/input")
        box.send_keys(Keys.END, Keys.BACKSPACE * len(box.get_attribute("value")), text, Keys.ENTER)
        self.settle()

    def add(self, model):
        self.find("//summary[.='Add a model']").click()
        self.find(f"//button[@aria-label='Add {model}']").click()
        self.settle()

    def numbers(self, path):
        return [
            float(data.get_attribute("value")) for data in self.find(path).find_elements(By.TAG_NAME, "data")
        ]


@pytest.mark.parametrize("start", [firefox, webkit])
def test_it_boots_and_does_the_main_job(start, url, tmp_path):
    with start() as driver:
        driver.set_window_size(1200, 1000)
        tab = Tab(driver)
        driver.get(f"{url}/#/workbench")
        tab.settle()
        tab.add("Ridge")
        tab.click("Choose by cross-validation")
        tab.type("Values to try", "1, 100, 10000")
        tab.add("Lasso")
        tab.type("Penalty λ", "2e8")
        tab.add("k-NN")
        tab.type("Neighbours k", "15")
        tab.click("Compare")
        while driver.find_elements(By.XPATH, "//button[.='Run it anyway']"):
            tab.click("Run it anyway")
        houses = core.load("houses")
        train = houses.take(core.make_folds(len(houses), 0.2).training(0))
        models = {
            "Least squares": core.LeastSquares(),
            "Ridge": core.Tuned(core.Ridge(), "lam", [1, 100, 10000]),
            "Lasso": core.Lasso(2e8),
            "k-NN": core.NearestNeighbors(15),
        }
        expected = core.compare(models, train["sqft_living"], train["price"])
        for name in models:
            row = f"//table[contains(caption, 'Cross-validation error')]//tr[contains(., '{name}')]"
            assert pytest.approx(expected[name].mean, rel=1e-9) in tab.numbers(row)
        driver.save_screenshot(str(tmp_path / "workbench.png"))

        driver.get(f"{url}/#/simple-regression")
        tab.find("//*[@data-figure='your-line:line'][@data-live]")  # Until then WebKit won't scroll further.
        tab.find("//*[@data-figure='your-line']")
        figure = "//*[@data-figure='your-line'][@data-live]"
        before = tab.numbers(f"{figure}//*[@data-readout='Your RSS']")
        ActionChains(driver).drag_and_drop_by_offset(
            tab.find(f"{figure}//*[@class='handle']"), 0, -40
        ).perform()
        tab.settle()
        assert tab.numbers(f"{figure}//*[@data-readout='Your RSS']") != before
        driver.save_screenshot(str(tmp_path / "lesson.png"))

        exercise = "//*[@data-exercise='exercise-rss']"
        tab.find(exercise)
        tab.find(f"{exercise}//*[@contenteditable]").click()
        for code, verdict in [
            ("a = []; any(a.append(np.ones(10**6)) for _ in range(200))", "out of memory"),
            ("def rss(y, p): return sum((y - p) ** 2)", "Passed"),
        ]:
            keys = ActionChains(driver).key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL)
            keys.send_keys(code).key_down(Keys.CONTROL).key_down(Keys.SHIFT).send_keys(Keys.ENTER)
            keys.key_up(Keys.SHIFT).key_up(Keys.CONTROL).perform()
            tab.settle()
            assert verdict in tab.find(f"{exercise}//*[@role='status']").text

        # A later visit, which starts from a snapshot if this browser could make one.
        snapshots = tab.find("/html[@data-snapshots]").get_attribute("data-snapshots")
        print(f"Snapshots in {start.__name__}: {snapshots}")
        driver.get("about:blank")
        driver.get(f"{url}/#/simple-regression?at=your-line")
        assert tab.numbers(f"{figure}//*[@data-readout='Your RSS']") == before
        tab.click("Jump to the best line")
        least = tab.numbers(f"{figure}//*[@data-readout='Least RSS']")
        assert tab.numbers(f"{figure}//*[@data-readout='Your RSS']") == pytest.approx(least, rel=1e-3)
