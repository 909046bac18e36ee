from cleansheet.cli.output import print_rows


def test_neither_a_label_nor_a_value_can_send_terminal_codes(capsys):
    print_rows([("a\x1b[2J", "one\ntwo\x07")])
    assert capsys.readouterr().out == "a?[2J  one\n       two?\n"
