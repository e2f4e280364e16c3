"""Each kind of report in headless Chromium, with real input events."""
from browser import Browser
from harness import CommandTest
from reports import COMMANDS, GRAFANA, SHOP

CHART = ".timed .frame .plot"
# Whatever sticks out of the page, and labels of one axis that touch.
FLAWS = """{
    const boxes = (selector, root) => [...root.querySelectorAll(selector)]
        .map(it => [it.textContent, it.getBoundingClientRect()]).filter(([, box]) => box.width);
    const touch = (a, b) => a.right > b.left && b.right > a.left &&
        a.bottom > b.top + 2 && b.bottom > a.top + 2;
    const cut = boxes(".x-axis text, .y-axis text, .legend li, .card, p, h1, h2, h3", document)
        .filter(([, box]) => box.left < 0 || box.right > innerWidth);
    const touching = [...document.querySelectorAll(".x-axis, .y-axis")].flatMap(axis =>
        boxes("text", axis).filter(([, box], i, all) => i > 0 && touch(box, all[i - 1][1])));
    [...cut, ...touching].map(([text]) => text)
}"""


class BrowserTest(CommandTest):
    browser: Browser

    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def visit(self, *words):
        """Makes a report, looks at it narrow and dark, and leaves it open wide and light."""
        self.write("shop.cfg", SHOP)
        self.brokersim(*words, "-o" if words[0] == "report" else "--report", "out.html")
        self.page = self.folder / "out.html"
        papers = set()
        self.browser.open(self.page)
        for width, scheme in (360, "dark"), (1200, "light"):
            self.browser.resize(width, scheme)
            self.assertEqual(self.browser.value(FLAWS), [])
            papers.update(self.browser.each("body", "getComputedStyle(it).backgroundColor"))
        self.assertEqual(len(papers), 2)

    def assert_quiet(self):
        self.assertEqual(self.browser.complaints(), [])
        self.assertEqual(self.browser.requests(), [self.page.as_uri()])

    def tip(self):
        return "".join(self.browser.each(".tip:not([hidden])")).split("\n")

    def assert_hover_and_zoom(self, duration_s):
        browser = self.browser
        browser.hover(CHART, 0.5)
        self.assertEqual(self.tip()[0], f"{duration_s / 2:g} s")
        self.assertTrue(all(browser.each(".timed output")))
        browser.drag(CHART, 0.5, 1 - 0.001)
        ends = browser.each(".timed .x-axis", "parseFloat(it.querySelector('text').textContent)")
        self.assertEqual(len(set(ends)), 1)
        self.assertGreaterEqual(ends[0], duration_s / 2)
        for stretch in browser.each(".timed .pan", "it.clientWidth / it.parentNode.clientWidth"):
            self.assertAlmostEqual(stretch, 2, delta=0.02)
        browser.hover(CHART, 1 / 3)
        self.assertEqual(self.tip()[0], f"{duration_s * 2 / 3:g} s")
        browser.click("[data-zoom=reset]")
        self.assertEqual(browser.each(".timed .x-axis text")[0], "0 s")

    def assert_dots_light_up_together(self):
        dot = "#curves .dots circle"
        self.browser.hover(dot)
        title = self.tip()[0]
        self.assertIn(title, self.browser.each(dot, "it.dataset.title"))
        self.assertEqual(set(self.browser.each(".lit", "it.dataset.title")), {title})
        self.assertGreater(len(self.browser.each("figure:has(.lit)", "1")), 1)

    def test_run_with_measurements(self):
        browser = self.browser
        self.write("shop.cfg", SHOP)
        self.write("grafana.csv", GRAFANA)
        self.brokersim(*COMMANDS["run"])
        self.visit("report", "--measured", "grafana.csv")
        self.assert_hover_and_zoom(30)
        (messages, p99_ms), = self.query(
            "SELECT messages_in_per_s, e2e_latency_p99_ms FROM cluster_ticks WHERE time_s = 15")
        browser.hover(CHART, 0.5)
        self.assertEqual(self.tip(),
                         ["15 s", f"simulated: {messages:g} records/s", "measured: 45 records/s"])
        self.assertIn(f"p99 {float(f'{p99_ms:.2g}'):,g}", browser.each(".legend li"))
        browser.hover(".events .plot", 0.4)
        self.assertIn("billing-2: stop", self.tip()[1])

        top = "#time .frame .y-axis svg:last-child"
        before = float(browser.each(top)[0])
        browser.click("#time .legend li:nth-child(2) button")
        self.assertEqual(browser.each("#time .paths path", "getComputedStyle(it).display")[:3],
                         ["inline", "none", "inline"])
        self.assertLess(float(browser.each(top)[0]), before)
        self.assert_quiet()

        browser.value("fetch('data:,').catch(() => {})")
        self.assertIn("Content Security Policy", str(browser.wait_for("Log.entryAdded")))

        browser.open(self.page, scripts=False)
        self.assertEqual(browser.each("nav", "it.hidden"), [True])
        for width in browser.each(".timed .paths path", "it.getBoundingClientRect().width"):
            self.assertGreater(width, 500)
        self.assertEqual(browser.value(FLAWS), [])

    def test_comparison(self):
        self.visit(*COMMANDS["comparison"])
        self.assert_hover_and_zoom(30)
        self.assert_quiet()

    def test_sweep(self):
        self.visit(*COMMANDS["sweep"])
        self.assert_dots_light_up_together()
        self.assert_quiet()

    def test_capacity(self):
        self.visit(*COMMANDS["capacity"])
        self.assert_dots_light_up_together()
        self.assert_quiet()

    def test_tuning(self):
        self.visit(*COMMANDS["tuning"])
        self.assert_dots_light_up_together()
        self.assert_hover_and_zoom(18)
        self.assert_quiet()
