from pulib.inputs.corpus import choose_tokenizer
from pulib.inputs.given import Inputs
from pulib.settings.tokenize import TokenizeSettings
from tests.folders import local


def test_the_tokenizers_options_reach_it(tmp_path):
    (tmp_path / "in.csv").touch()
    options = {"form": "base", "pos": ["名詞", "動詞"], "ignore": "犬", "user_words": "東京駅前"}
    settings = TokenizeSettings(input=str(tmp_path / "in.csv"), output="o", **options)
    scratch = local(tmp_path)
    spec = choose_tokenizer(Inputs(scratch.session, settings, scratch), settings, "input")
    assert spec.tokenizer().split(["犬が東京駅前を走った"]).to_lists() == [["東京駅前", "走る"]]
