from judge.commands.formats.kattis.domjudge import named_verdicts


def test_a_folder_may_name_several_verdicts():
    assert named_verdicts("correct_or_timelimit", b"") == ["accepted", "time_limit_exceeded"]
    assert named_verdicts("correct_or_not", b"") == []
