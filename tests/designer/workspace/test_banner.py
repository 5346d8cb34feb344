"""Messages to the user."""


def test_advice_from_before_a_run_goes_as_it_starts(ui):
    advice = ui.notice
    ui.command("solve")
    assert advice and ui.notice != advice
