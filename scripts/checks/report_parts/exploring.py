"""Picking variables, finding one's way in a large picture, and taking the picture away."""

import re
import struct
from pathlib import Path
from xml.etree import ElementTree

from .evidence import POINT_ON
from .reader import Reader
from .samples import AWKWARD, MANY_STATES, RAIN, WET

TRAVEL = "How do you travel?"
REVEAL = "cell => cell.scrollIntoView({ block: 'center', inline: 'center' })"
SVG = "{http://www.w3.org/2000/svg}"


def a_panel_shows_every_state(reader: Reader) -> None:
    reader.open("commute")
    reader.pick(TRAVEL)
    assert reader.sees(reader.find(".open h3")) and reader.sees(reader.node(TRAVEL))
    headings = reader.find(".open .headings th").all_text_contents()
    assert headings == ["Distance (km)", "Own a car?", "bicycle", "bus", "car", "Rows"], headings
    rows = reader.rows(".open")
    assert sum(int(row[-1]) for row in rows) == 500
    assert all(abs(sum(float(cell[:-1]) for cell in row[2:5]) - 100) < 0.2 for row in rows)
    car = reader.find(".open td", "93.6%")
    car.evaluate(REVEAL)
    assert reader.sees(car)

    bins = ["<= 4.2", "(4.2, 9.5]", "> 9.5"]
    for order in [bins, bins[::-1]]:
        reader.press(reader.find(".open th button", "Distance"))
        assert [row[0] for row in reader.rows(".open")][::2] == order


def a_wide_table_loses_no_column(reader: Reader) -> None:
    reader.open("awkward")
    reader.pick(AWKWARD[-1])
    cells = reader.find(".open tbody tr").first.locator("td[style]").all()
    assert len(cells) == len(MANY_STATES)
    for cell in [cells[0], cells[-1]]:
        cell.evaluate(REVEAL)
        assert reader.sees(cell)


def an_arrow_between_hebrew_names_points_at_the_child(reader: Reader) -> None:
    reader.open("awkward")
    reader.pick(WET)
    item = reader.find(".open .ends", RAIN)
    assert item.inner_text().startswith(f"{RAIN} → {WET}")
    parent, child = (item.locator("bdi", has_text=name).bounding_box() for name in [RAIN, WET])
    assert parent["x"] < child["x"]


def a_variable_of_a_large_graph_comes_into_view(reader: Reader) -> None:
    reader.open("andes")
    name = reader.result["dag"][-1][1]
    reader.search(name.lower())
    assert reader.text(".open h3") == name and reader.sees(reader.find(".open h3"))
    assert reader.sees(reader.node(name))
    assert reader.node(name).locator("text").bounding_box()["height"] > 11

    neighbour = reader.find(".open li a").first.inner_text()
    reader.press(reader.find(".open li a").first)
    assert reader.text(".open h3") == neighbour and reader.sees(reader.node(neighbour))
    reader.press(reader.find(".open .nearby"))
    near = {end for arc in reader.result["dag"] if neighbour in arc for end in arc}
    assert set(reader.find("#viewport .node").all_text_contents()) == near
    reader.close_panel()
    assert reader.find("#viewport .node").count() == 223

    reader.press(reader.find("#search input"))
    reader.page.keyboard.press("ArrowDown")
    listed = reader.find("#matches li").all_text_contents()
    numbers = [int(name.removeprefix("SNode_")) for name in listed if name.startswith("SNode_")]
    initials = [name[0].lower() for name in listed]
    assert len(listed) == 223 and numbers == sorted(numbers) and initials == sorted(initials)


def the_picture_zooms_and_pans(reader: Reader) -> None:
    reader.open("andes")
    picture, frame, page = reader.find("#viewport svg"), reader.find("#viewport"), reader.page
    assert ("pinch" if reader.by_touch else "Drag") in reader.text("#moving")
    assert reader.find("#overview").is_visible()
    reader.press(reader.find("#zoom-fit"))
    widths = [picture.bounding_box()["width"]]
    assert widths[0] <= frame.bounding_box()["width"] and reader.find("#overview").is_hidden()
    for _ in range(3):
        reader.press(reader.find("#zoom-in"))
        widths.append(picture.bounding_box()["width"])
    assert widths == sorted(set(widths)), widths

    frame.scroll_into_view_if_needed()
    box, start = frame.bounding_box(), frame.evaluate("frame => frame.scrollTop")
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    if reader.by_keys:
        reader.tab_to(frame)
        page.keyboard.press("ArrowDown")
    elif reader.by_touch:
        touch = page.context.new_cdp_session(page)
        for kind, back in [("touchStart", 0), ("touchMove", 40), ("touchMove", 80)]:
            points = [{"x": x, "y": y - back}]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    else:
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x, y - 80, steps=2)
        page.mouse.up()
    for _ in range(50):
        if frame.evaluate("frame => frame.scrollTop") > start + 20:
            break
        reader.settle()
    else:
        raise AssertionError("the picture did not pan")
    assert not reader.find(".panel:visible").count(), "the drag picked a variable"
    # A swipe glides on, and a tap meanwhile would only stop it.
    places = [start]
    while len(places) < 5 or len(set(places[-5:])) > 1:
        reader.settle()
        places.append(frame.evaluate("frame => frame.scrollTop"))
    reader.press(reader.find("#zoom-fit"))
    assert picture.bounding_box()["width"] == widths[0], "the picture does not fit again"


def a_focus_opens_on_its_neighbourhood(reader: Reader) -> None:
    reader.open("focused")
    shown = reader.find("#viewport .node").all_text_contents()
    assert shown == [TRAVEL, "Often late?", "Satisfaction"], shown
    if reader.by_keys:
        reader.tab_to(reader.find(".node[tabindex='0']"))
        for key in ["ArrowUp", "ArrowUp", "Enter"]:
            reader.page.keyboard.press(key)
    else:
        reader.press(reader.node(TRAVEL))
    assert reader.text(".open h3") == TRAVEL and reader.find("#viewport .node").count() == 4


def back_undoes_each_selection(reader: Reader) -> None:
    reader.open("commute")
    reader.pick(TRAVEL)
    reader.press(reader.find(".open .ends a", "Often late?"))
    for expected in [[TRAVEL], []]:
        reader.page.go_back()
        reader.settle()
        assert reader.find(".panel:visible h3").all_text_contents() == expected
    reader.page.go_forward()
    assert reader.text(".open h3") == TRAVEL


def the_pointer_acts_on_what_it_is_over(reader: Reader) -> None:
    reader.open("default")
    for edge in reader.find("#viewport .edge").all():
        point = edge.evaluate(POINT_ON)
        reader.settle()
        reader.page.mouse.move(*point)
        assert reader.find("#tooltip:visible").text_content() == edge.get_attribute("aria-label")
    reader.open("alarm")
    node = reader.find(
        f".node[data-variable='{reader.find('#explorer').get_attribute('data-start')}']"
    )
    reader.find("#explorer").evaluate("part => part.scrollIntoView()")
    reader.find("#viewport").evaluate("frame => frame.scrollBy(40, 40)")
    name, before = node.get_attribute("aria-label"), node.locator("text").bounding_box()
    node.click()
    assert node.locator("text").bounding_box() == before, "a box moved from under the pointer"
    node.dblclick()
    assert reader.text(".open h3") == name and name in reader.text("#banner")
    link = reader.find("#links tbody a").nth(5)
    link.dblclick()
    assert reader.text(".open h3") == link.inner_text()


def the_picture_is_saved(reader: Reader) -> None:
    reader.open("commute")
    saved = []
    for button in ["Save SVG", "Save PNG"]:
        with reader.page.expect_download() as download:
            reader.press(reader.find("button", button))
        saved.append(Path(download.value.path()).read_bytes())
    svg = ElementTree.fromstring(saved[0])
    words = [text.text or "" for text in svg.iter(f"{SVG}text")]
    assert set(reader.result["variables"]) < set(words) and re.search("either dir", str(words))
    size = tuple(3 * int(float(svg.attrib[side])) for side in ["width", "height"])
    assert saved[1].startswith(b"\x89PNG") and struct.unpack(">II", saved[1][16:24]) == size
    assert len(saved[1]) > 30_000, "a blank image would be smaller"


HANDLED = [
    a_panel_shows_every_state,
    a_variable_of_a_large_graph_comes_into_view,
    the_picture_zooms_and_pans,
    a_focus_opens_on_its_neighbourhood,
    back_undoes_each_selection,
]
ON_A_PHONE = [a_wide_table_loses_no_column]
BY_MOUSE = [
    an_arrow_between_hebrew_names_points_at_the_child,
    the_pointer_acts_on_what_it_is_over,
    the_picture_is_saved,
]
