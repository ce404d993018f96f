"""Training a benepar model, which the benepar package has the loss for but no command."""

import random
from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any

import nltk
import torch
from benepar import char_lstm, decode_chart, nkutil
from benepar.integrations.spacy_plugin import SentenceWrapper
from benepar.parse_chart import ChartParser

from ..annotations import need_space
from ..batching import group_by_length
from ..models.benepar_model import current_transformers, quiet_torch_struct
from ..models.bert import has_fast_bfloat16
from ..trees import Layers, Tree, restore, strip

_BATCH_CHARACTERS = 800
_LONGEST_SENTENCE = 300
_SETTINGS = {
    "d_model": 512,
    "d_label_hidden": 256,
    "d_tag_hidden": 256,
    "predict_tags": True,
    "tag_loss_scale": 5.0,
    "force_root_constituent": True,
}
# With no pretrained encoder, benepar reads characters through an LSTM and its own attention.
_FROM_SCRATCH = {
    "d_model": 256,
    "d_char_emb": 64,
    "char_lstm_input_dropout": 0.1,
    "morpho_emb_dropout": 0.1,
    "encoder_max_len": 512,
    "num_layers": 2,
    "num_heads": 4,
    "d_kv": 32,
    "d_ff": 512,
    "relu_dropout": 0.1,
    "residual_dropout": 0.1,
    "attention_dropout": 0.1,
}


def _example(tree: Tree) -> SimpleNamespace:
    bare = restore(Layers(strip(tree).bare))
    words = [SentenceWrapper.TEXT_NORMALIZATION_MAPPING.get(word, word) for word in bare.words()]
    parsed = nltk.Tree.convert(Tree("TOP", [bare]).to_nltk())
    spaces = list(map(need_space, words, [*words[1:], ""]))
    return SimpleNamespace(words=words, space_after=spaces, tree=parsed, pos=parsed.pos)


def _build(examples: list[SimpleNamespace], encoder: str | None) -> Any:
    tags = sorted({tag for example in examples for _, tag in example.pos()})
    settings = _SETTINGS | ({"pretrained_model": encoder} if encoder else _FROM_SCRATCH)
    characters = char_lstm.RetokenizerForCharLSTM.build_vocab([each.words for each in examples])
    with current_transformers():
        return ChartParser(
            tag_vocab={tag: number for number, tag in enumerate(["UNK", *tags])},
            label_vocab=decode_chart.ChartDecoder.build_vocab([each.tree for each in examples]),
            char_vocab=None if encoder else characters,
            hparams=nkutil.HParams(
                **settings,
                use_pretrained=bool(encoder),
                use_chars_lstm=not encoder,
                use_encoder=not encoder,
            ),
        )


def _run_in_bfloat16(encoder: Any) -> None:
    """Only the encoder: the chart's sums need full precision."""
    encoder.set_attn_implementation("eager")
    forward = torch.autocast(encoder.device.type, torch.bfloat16)(encoder.forward)
    encoder.forward = lambda *inputs, **options: SimpleNamespace(
        last_hidden_state=forward(*inputs, **options).last_hidden_state.float()
    )


def train_benepar(
    trees: Sequence[Tree], encoder: str | None, *, epochs: int, device: str = "cpu"
) -> Iterator[tuple[Any, float]]:
    """Yield the parser and its mean loss after each epoch."""
    torch.manual_seed(0)
    shuffler = random.Random(0)
    examples = [_example(tree) for tree in trees if len("".join(tree.words())) <= _LONGEST_SENTENCE]
    shuffler.shuffle(examples)
    parser = _build(examples, encoder).to(device).train()
    batches = list(
        group_by_length([len("".join(x.words)) + 2 for x in examples], _BATCH_CHARACTERS)
    )
    pretrained = list(parser.pretrained_model.parameters()) if encoder else []
    fresh = [p for name, p in parser.named_parameters() if not name.startswith("pretrained_model")]
    optimizer = torch.optim.AdamW([{"params": pretrained}, {"params": fresh}], fused=True)
    steps = epochs * len(batches)
    use_bfloat16 = bool(encoder) and has_fast_bfloat16(torch.device(device))
    if use_bfloat16:
        _run_in_bfloat16(parser.pretrained_model)
    for epoch in range(epochs):
        shuffler.shuffle(batches)
        total = 0.0
        for step, batch in enumerate(batches, epoch * len(batches)):
            warm_then_decay = min((step + 1) / (0.1 * steps), (steps - step) / (0.9 * steps), 1)
            for group, rate in zip(optimizer.param_groups, (1e-4, 1e-3), strict=True):
                group["lr"] = rate * warm_then_decay
            chosen = [examples[index] for index in batch]
            for _, tensors in parser.encode_and_collate_subbatches(chosen, _BATCH_CHARACTERS * 2):
                with quiet_torch_struct():
                    loss = parser.compute_loss(tensors)
                loss.backward()
                total += loss.item()
            torch.nn.utils.clip_grad_norm_(parser.parameters(), 5.0)
            optimizer.step()
            optimizer.zero_grad()
        yield parser, total / len(batches)
