"""The invented news that `pulib demo` runs on, written and labelled by a language model.

articles.jsonl has 20 articles on each of four Japanese and four English subjects. examples.jsonl
has 20 more on each of two of them, 天気 and astronomy. An article's `label` is its subject; its
`month` and `source` are arbitrary.
"""
