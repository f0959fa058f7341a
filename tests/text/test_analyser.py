import pytest

from siteatlas.text.analyser import analyser_for


@pytest.mark.parametrize(
    ("language", "text", "same"),
    [
        ("en", "The keeper's HIVES", "keepers hive"),
        ("de", "Die Häuser an der Stra\u00adße", "Haus Strassen"),
        ("fr", "L’école et les chevaux", "écoles cheval"),
        ("ru", "Зелёные ёлки в лесу\u0301", "зеленая елка лес"),
        ("uk", "М’ясо та риба", "м'яса риби"),
    ],
)
def test_forms_of_a_word_give_one_term_and_stop_words_none(language, text, same):
    analyser = analyser_for(language)
    assert analyser.terms(text) == analyser.terms(same)
    assert len(analyser.terms(text)) == len(same.split())


def test_chinese_is_cut_into_words_beside_other_scripts():
    assert analyser_for("zh").terms("我们的蜂蜜价格，ＧＰＳ导航") == ["蜂蜜", "价格", "gps", "导航"]


def test_an_unknown_language_is_only_split():
    assert analyser_for(None).terms("The hives_2") == ["the", "hives", "2"]
