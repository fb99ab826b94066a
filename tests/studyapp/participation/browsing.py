"""A participant in a real browser."""

import re

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}
EVERYTHING = {
    "design": {
        "poems_per_participant": 3,
        "judgements_per_participant": 3,
        "choices_per_participant": 3,
    },
    "questions": [
        {"name": "reads", "text": "Do you read poems?", "options": ["no", "yes"]},
        {"name": "tongue", "text": "Your first language?", "required": False},
    ],
    "instructions": {"practice": ["A line to practise on,\nand then one more."]},
    "trials": {"attention_checks": 1, "comments": True, "read_before": True, "show_prompts": True},
    "debrief": {"text": "That was **all**.", "reveal_authors": True},
}


def go_on(page):
    """Presses the page's first button, and waits for the next page."""
    step = page.locator("[name=step]")
    before = f"[name=step][value='{step.input_value()}']" if step.count() else "[name=ticket]"
    page.locator("form button").first.click()
    expect(page.locator(before)).to_have_count(0)
    page.wait_for_load_state()


def choose(page, *scores):
    """A score for each group, or its last option; on an attention check, what it asks for."""
    check = page.locator("main:has(form) .verse")
    asked = re.findall(r"\d", check.inner_text()) if check.count() else []
    for at, group in enumerate(page.locator("fieldset").all()):
        score = (asked or scores or [3])[at % len(asked or scores or [3])]
        option = group.locator(f"label:has([value='{score}'])")
        (option if option.count() else group.locator("label").last).click()


def reach_a_poem(page, address):
    page.goto(address)
    while not page.locator(".poem").count():
        choose(page)
        go_on(page)


def finish(page, at_each=lambda: None):
    while page.locator("form").count():
        at_each()
        choose(page)
        go_on(page)
    at_each()
