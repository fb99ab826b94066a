import re

from tests.studyapp.hosting.crowd import Participant


def test_the_demo_serves_seven_conditions_and_a_second_start_picks_them_up(new_installation):
    site = new_installation()
    server = site.serve("demo")
    link, sign_in = re.findall(r"http://[\d.:]+(/\S+)", server.output)
    assert "Poem 1 of 28" in Participant(link).reach_a_poem(server).reply.text
    poems = "SELECT text FROM studyapp_poem ORDER BY id"
    written = site.sql(poems)
    assert len(set(written)) == 140

    server.restart()
    assert link in server.output
    assert sign_in not in server.output
    assert site.sql(poems) == written
    assert "simulated" in site.run("status", "demo-simulated").stdout.lower()
    assert "no ratings yet" in site.run("analyze", "demo").stdout
