// Adds hover, legends and zoom to charts that are already drawn. Values are read from the drawing.
// Ticks are chosen as in analysis/graduation.c.
const SIDE = 1000;
const DEEPEST_ZOOM = 200;
const LEAST_DRAG_PX = 5;
const REACH_PX = 30;

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const percent = share => `${100 * share}%`;
const tip = document.querySelector(".tip");
const timed = all("figure.timed");
const duration = timed.length ? Number(timed[0].dataset.duration) : 0;
const tick = timed.length ? Number(timed[0].dataset.tick) : 0;

// The part of the run that is shown, and of a drag, as shares of the whole.
let view = {from: 0, to: 1};
let dragStart = null;

function formatNumber(value, digits) {
    if (value >= 1e6 && value < 1e15) {
        const thousands = Math.floor(Math.log10(value) / 3);
        return formatNumber(value / 1000 ** thousands, digits) + "MGT"[thousands - 2];
    }
    return value.toLocaleString("en-US", {maximumSignificantDigits: digits});
}

function formatMoment(seconds) {
    const parts = [];
    let rest = Math.round(seconds * 1000) / 1000;
    for (const [name, size] of duration > 600 ? [["d", 86400], ["h", 3600], ["min", 60]] : []) {
        if (rest >= size)
            parts.push(`${Math.floor(rest / size)} ${name}`);
        rest %= size;
    }
    if (rest > 0 || parts.length === 0)
        parts.push(`${Number(rest.toFixed(3))} s`);
    return parts.join(" ");
}

function roundStep(atLeast) {
    const power = 10 ** Math.floor(Math.log10(atLeast));
    return [1, 2, 5, 10].find(factor => factor * power >= atLeast * (1 - 1e-9)) * power;
}

function timeStep(atLeast) {
    const steps = [10, 20, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200, 14400, 21600, 43200];
    if (atLeast <= 5)
        return roundStep(atLeast);
    return steps.find(step => step >= atLeast) || 86400 * roundStep(Math.max(1, atLeast / 86400));
}

// Each tick is a copy of the axis's first.
function setTicks(axis, attribute, ticks) {
    const old = all(":scope > svg", axis);
    for (const [share, label] of ticks) {
        const copy = axis.appendChild(old[0].cloneNode(true));
        copy.setAttribute(attribute, percent(share));
        copy.querySelector("text").textContent = label;
    }
    old.forEach(each => each.remove());
}

// A path's unbroken stretches, as lists of points whose x and y run from 0 to 1.
function stretchesOf(path) {
    const pointOf = step => {
        const [x, y] = step.split(" ").map(parseFloat);
        return {x: x / SIDE, y: Math.abs(y / SIDE)};
    };
    return path.getAttribute("d").split("M").slice(1).map(steps => steps.split("L").map(pointOf));
}

function readChart(frame) {
    const figure = frame.closest("figure");
    const items = all(".legend li", figure);
    const dots = all(".dots", frame);
    const lines = all(".paths path", frame).map((path, i) => ({
        shapes: [path, dots[i]].filter(Boolean),
        stretches: stretchesOf(path),
        button: items[i].querySelector("button"),
        output: items[i].querySelector("output"),
        isShown: true,
    }));
    const {scale, low, high, unit, digits} = frame.dataset;
    return {frame, lines, unit, isLog: scale === "log", isTimed: timed.includes(figure),
        low: Number(low), high: Number(high), digits: Number(digits)};
}

const charts = all(".frame").map(readChart);

// The y axis follows what is in view.
function fitHeight(chart) {
    if (chart.isLog || !chart.isTimed)
        return;
    let greatest = 0;
    for (const line of chart.lines.filter(each => each.isShown))
        for (const points of line.stretches)
            points.forEach((point, i) => {
                const before = points[i - 1] || point, after = points[i + 1] || point;
                if (after.x > view.from && before.x < view.to)
                    greatest = Math.max(greatest, point.y * chart.high);
            });
    const top = greatest || chart.high;
    const step = roundStep(top / 5), steps = Math.ceil(top / step - 1e-9);
    const height = SIDE * steps * step / chart.high;
    chart.frame.querySelector(".paths").setAttribute("viewBox", `0 ${-height} ${SIDE} ${height}`);
    setTicks(chart.frame.querySelector(".y-axis"), "y",
        Array.from({length: steps + 1}, (_, i) => [1 - i / steps, formatNumber(i * step, 3)]));
}

function zoomTo(from, to) {
    const width = clamp(to - from, Math.min(1, Math.max(1 / DEEPEST_ZOOM, 2 * tick / duration)), 1);
    const start = clamp((from + to - width) / 2, 0, 1 - width);
    view = {from: start, to: start + width};
    for (const pan of all(".timed .pan")) {
        pan.style.left = percent(-start / width);
        pan.style.width = percent(1 / width);
    }
    const step = timeStep(width * duration / 7), ticks = [];
    for (let i = Math.ceil(start * duration / step); i * step <= view.to * duration + 1e-9; i++)
        ticks.push([(i * step / duration - start) / width, formatMoment(i * step)]);
    all(".timed .x-axis > svg").forEach(axis => setTicks(axis, "x", ticks));
    charts.forEach(fitHeight);
    enableZoomButtons();
}

function enableZoomButtons() {
    for (const button of all(".zoom button"))
        button.disabled = button.dataset.zoom !== "in" && view.to - view.from > 1 - 1e-9;
}

function zoomBy(action) {
    const {from, to} = view, quarter = (to - from) / 4;
    const moves = {in: [1, -1], out: [-2, 2], earlier: [-1, -1], later: [1, 1]};
    if (action === "reset")
        zoomTo(0, 1);
    else
        zoomTo(from + moves[action][0] * quarter, to + moves[action][1] * quarter);
}

function showTip(event, lines) {
    tip.textContent = lines.join("\n");
    tip.hidden = false;
    tip.style.left = "0";
    const {width, height} = tip.getBoundingClientRect();
    const fitsRight = event.clientX + 14 + width < document.documentElement.clientWidth;
    tip.style.left = `${Math.max(0, event.clientX + (fitsRight ? 14 : -14 - width))}px`;
    tip.style.top = `${clamp(event.clientY + 14, 0, window.innerHeight - height)}px`;
}

function clearHover() {
    tip.hidden = true;
    all(".cursor").forEach(cursor => { cursor.hidden = true; });
    all(".legend output").forEach(output => { output.textContent = ""; });
    all(".lit").forEach(dot => dot.classList.remove("lit"));
}

function nearest(items, distanceOf) {
    return items.reduce((best, each) => distanceOf(each) < distanceOf(best) ? each : best);
}

function valueAt(chart, line, x) {
    const slack = tick / duration / 2;
    const points = line.stretches.find(
        each => each[0].x - slack <= x && x <= each[each.length - 1].x + slack);
    if (!points)
        return "–";
    const {y} = nearest(points, point => Math.abs(point.x - x));
    const value = chart.isLog ? chart.low * (chart.high / chart.low) ** y : y * chart.high;
    return formatNumber(value, chart.digits);
}

function timeUnder(event) {
    const box = event.currentTarget.getBoundingClientRect();
    return view.from + clamp((event.clientX - box.left) / box.width, 0, 1) * (view.to - view.from);
}

const placeOf = x => (x - view.from) / (view.to - view.from);

function titlesUnder(event) {
    return all("rect[data-title]", event.currentTarget).filter(span => {
        const box = span.getBoundingClientRect(), slack = span.closest(".events") ? 4 : 0;
        return box.left - slack <= event.clientX && event.clientX < box.right + slack;
    }).map(span => span.dataset.title);
}

function hoverTime(event) {
    const plot = event.currentTarget, under = timeUnder(event);
    const x = Math.min(1, Math.max(1, Math.round(under * duration / tick)) * tick / duration);
    for (const cursor of all(".cursor")) {
        cursor.hidden = false;
        cursor.style.left = percent(placeOf(x));
    }
    const told = [formatMoment(x * duration), ...titlesUnder(event)];
    for (const chart of charts.filter(each => each.isTimed)) {
        for (const line of chart.lines.filter(each => each.isShown)) {
            const value = valueAt(chart, line, x);
            line.output.textContent = value;
            if (chart.frame.contains(plot))
                told.push(`${line.button.textContent.trim()}: ${value} ${chart.unit}`);
        }
    }
    showTip(event, told);
    const selection = plot.querySelector(".selection");
    selection.hidden = dragStart === null;
    if (dragStart !== null) {
        selection.style.left = percent(placeOf(Math.min(dragStart, under)));
        selection.style.width = percent(Math.abs(placeOf(under) - placeOf(dragStart)));
    }
}

function endDrag(event) {
    const plot = event.currentTarget, start = dragStart, end = timeUnder(event);
    dragStart = null;
    plot.querySelector(".selection").hidden = true;
    if (event.type === "pointerup" && start !== null &&
        Math.abs(placeOf(end) - placeOf(start)) * plot.clientWidth >= LEAST_DRAG_PX) {
        zoomTo(Math.min(start, end), Math.max(start, end));
        clearHover();
    }
}

function watchTime(plot) {
    for (const className of ["cursor", "selection"])
        plot.append(Object.assign(document.createElement("div"), {className, hidden: true}));
    plot.addEventListener("pointermove", hoverTime);
    plot.addEventListener("pointerdown", event => {
        if (event.button !== 0)
            return;
        dragStart = timeUnder(event);
        plot.setPointerCapture(event.pointerId);
        hoverTime(event);
    });
    plot.addEventListener("pointerup", endDrag);
    plot.addEventListener("pointercancel", endDrag);
    plot.addEventListener("dblclick", () => zoomBy("reset"));
}

// The nearest dot lights up in every chart that has it.
function hoverDots(event) {
    const distanceOf = dot => {
        const box = dot.getBoundingClientRect();
        return Math.hypot(box.x + box.width / 2 - event.clientX,
            box.y + box.height / 2 - event.clientY);
    };
    const dots = all(".dots:not(.off) circle", event.currentTarget);
    const dot = dots.length ? nearest(dots, distanceOf) : null;
    clearHover();
    if (!dot || distanceOf(dot) > REACH_PX)
        return;
    const told = [dot.dataset.title];
    for (const chart of charts.filter(each => !each.isTimed)) {
        for (const line of chart.lines.filter(each => each.isShown)) {
            const twin = [...line.shapes[1].children].find(each => each.dataset.title === told[0]);
            if (!twin)
                continue;
            twin.classList.add("lit");
            line.output.textContent = twin.dataset.value;
            if (chart.frame.contains(dot))
                told.push(`${line.button.textContent.trim()}: ${twin.dataset.value}`);
        }
    }
    showTip(event, told);
}

function toggle(chart, line) {
    line.isShown = !line.isShown;
    line.button.setAttribute("aria-pressed", line.isShown);
    line.shapes.forEach(shape => shape.classList.toggle("off", !line.isShown));
    fitHeight(chart);
}

function listSections() {
    const nav = document.querySelector("nav");
    for (const section of all("section")) {
        const link = document.createElement("a");
        link.href = `#${section.id}`;
        link.textContent = section.querySelector("h2").firstChild.textContent;
        nav.querySelector("ul").appendChild(document.createElement("li")).append(link);
    }
    nav.hidden = false;
}

// The browser's own tooltips would cover ours.
for (const title of all(".plot title")) {
    const {dataset} = title.parentNode;
    dataset.title = dataset.title || title.textContent;
    title.remove();
}
for (const chart of charts) {
    chart.lines.forEach(line => line.button.addEventListener("click", () => toggle(chart, line)));
    if (!chart.isTimed)
        chart.frame.querySelector(".plot").addEventListener("pointermove", hoverDots);
}
all(".timed .plot").forEach(watchTime);
all(".plot").forEach(plot => plot.addEventListener("pointerleave", event => {
    // A finger leaves as soon as it lifts.
    if (event.pointerType !== "touch")
        clearHover();
}));
all(".zoom button").forEach(
    button => button.addEventListener("click", () => zoomBy(button.dataset.zoom)));
all(".zoom, .hint").forEach(each => { each.hidden = timed.length === 0; });
document.addEventListener("pointercancel", clearHover);
window.addEventListener("beforeprint",
    () => all("#repeat details").forEach(fold => { fold.open = true; }));
enableZoomButtons();
listSections();
document.body.classList.add("live");
