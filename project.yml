title: "spacy_ctb"
description: >
  Train pipelines that find Chinese function tags and empty categories. Change any variable on
  the command line, as in `spacy project run all . --vars.treebank path/to/trees`.

vars:
  treebank: "assets/treebank"
  encoding: "utf-8"
  split: "random"
  dev: "corpus/dev.spacy"
  test: "corpus/test.spacy"
  gpu: -1
  parser_steps: 3000
  component_steps: 3000
  # bert and benepar
  encoder: "google-bert/bert-base-chinese"
  revision: "8f23c25b06e129b6c986331a13d8d025a92cf0ea"
  encoder_width: 768
  bert_steps: 3500
  benepar: "training/benepar-model"
  benepar_epochs: 3
  # distil
  text: "text"
  teacher: "zh_ctb_bert"
  characters_per_file: 400000
  student_steps: 5500
  # finetune
  corrections: "corrections.mrg"
  base: "zh_ctb_sm"
  # evaluate and package
  pipeline: "training/zh_ctb_sm"

directories: ["corpus", "training", "packages"]

workflows:
  train: [convert, train-parser, train-components]
  all: [convert, train-parser, train-components, evaluate, package]
  bert: [convert, train-bert-parser, train-bert-components]
  distil: [convert, label-text, train-student-parser, train-student-components]
  benepar: [convert, train-benepar, train-pkuseg, train-benepar-components]
  finetune: [train-on-corrections]
  own-benepar: [convert, train-pkuseg, train-benepar-components]

commands:
  - name: convert
    help: "Split the treebank into train, dev and test"
    script:
      - "python -m spacy_ctb convert '${vars.treebank}' --output corpus --split ${vars.split} --encoding ${vars.encoding}"
    deps: ["${vars.treebank}"]
    outputs: ["corpus/train.spacy", "corpus/dev.spacy", "corpus/test.spacy"]

  - name: train-parser
    help: "Train the small parser on the treebank"
    script:
      - >-
        python -m spacy train configs/parser_sm.cfg --output training/parser
        --paths.train corpus/train.spacy --paths.dev '${vars.dev}'
        --training.max_steps ${vars.parser_steps}
        --training.optimizer.learn_rate.total_steps ${vars.parser_steps}
    deps: ["configs/parser_sm.cfg", "corpus/train.spacy", "${vars.dev}"]
    outputs: ["training/parser/model-last"]

  - name: train-components
    help: "Add function_tagger and ec_detector, to make training/zh_ctb_sm"
    script:
      - >-
        python -m spacy train configs/components_sm.cfg --output training/components
        --paths.train corpus/train.spacy --paths.dev '${vars.dev}'
        --paths.parser training/parser/model-last
        --training.max_steps ${vars.component_steps}
        --training.optimizer.learn_rate.total_steps ${vars.component_steps}
      - "python -m spacy_ctb finalize training/components/model-last --output training/zh_ctb_sm --name ctb_sm"
    deps: ["configs/components_sm.cfg", "corpus/train.spacy", "${vars.dev}", "training/parser/model-last"]
    outputs: ["training/zh_ctb_sm"]

  - name: train-bert-parser
    help: "Train adapters and parsing heads on a BERT encoder"
    script:
      - >-
        python -m spacy train configs/parser_bert.cfg --output training/bert-parser
        --paths.train corpus/train.spacy --paths.dev '${vars.dev}' --gpu-id ${vars.gpu}
        --components.ctb_parser.model.encoder.name '${vars.encoder}'
        --components.ctb_parser.model.encoder.revision ${vars.revision}
        --training.max_steps ${vars.bert_steps}
        --training.optimizer.learn_rate.total_steps ${vars.bert_steps}
    deps: ["configs/parser_bert.cfg", "corpus/train.spacy", "${vars.dev}"]
    outputs: ["training/bert-parser/model-last"]

  - name: train-bert-components
    help: "Add components that read BERT's vectors, to make training/zh_ctb_bert"
    script:
      - >-
        python -m spacy train configs/components_bert.cfg --output training/bert-components
        --paths.train corpus/train.spacy --paths.dev '${vars.dev}' --gpu-id ${vars.gpu}
        --paths.parser training/bert-parser/model-last
        --components.function_tagger.model.tensor_width ${vars.encoder_width}
        --components.ec_detector.model.tensor_width ${vars.encoder_width}
        --training.max_steps ${vars.component_steps}
        --training.optimizer.learn_rate.total_steps ${vars.component_steps}
      - "python -m spacy_ctb finalize training/bert-components/model-last --output training/zh_ctb_bert --name ctb_bert"
    deps: ["configs/components_bert.cfg", "corpus/train.spacy", "${vars.dev}", "training/bert-parser/model-last"]
    outputs: ["training/zh_ctb_bert"]

  - name: label-text
    help: "Have the teacher label a folder of plain text, and our own"
    script:
      - >-
        python -m spacy_ctb distil '${vars.text}' assets/text --model '${vars.teacher}' --output corpus/silver
        --max-characters ${vars.characters_per_file}
    deps: ["${vars.text}", "assets/text"]
    outputs: ["corpus/silver/trees.mrg", "corpus/silver/characters.npz"]

  - name: train-student-parser
    help: "Train the small parser on the treebank and the teacher's trees"
    script:
      - >-
        python -m spacy train configs/parser_sm.cfg --output training/student-parser
        --paths.train corpus/train.spacy --paths.dev '${vars.dev}'
        --paths.silver corpus/silver/trees.mrg --paths.characters corpus/silver/characters.npz
        --training.dropout 0.1 --training.batcher.characters 3000
        --training.max_steps ${vars.student_steps}
        --training.optimizer.learn_rate.total_steps ${vars.student_steps}
    deps: ["configs/parser_sm.cfg", "corpus/train.spacy", "${vars.dev}", "corpus/silver/trees.mrg"]
    outputs: ["training/student-parser/model-last"]

  - name: train-student-components
    help: "Add both components, trained on the same trees, to make training/zh_ctb_sm"
    script:
      - >-
        python -m spacy train configs/components_sm.cfg --output training/student-components
        --paths.train corpus/train.spacy --paths.dev '${vars.dev}'
        --paths.silver corpus/silver/trees.mrg --paths.parser training/student-parser/model-last
        --training.max_steps ${vars.component_steps}
        --training.optimizer.learn_rate.total_steps ${vars.component_steps}
      - "python -m spacy_ctb finalize training/student-components/model-last --output training/zh_ctb_sm --name ctb_sm"
    deps: ["configs/components_sm.cfg", "corpus/train.spacy", "${vars.dev}", "corpus/silver/trees.mrg", "training/student-parser/model-last"]
    outputs: ["training/zh_ctb_sm"]

  - name: train-benepar
    help: "Train a benepar model on the treebank"
    script:
      - >-
        python -m spacy_ctb train-benepar corpus/train.spacy --output training/benepar-model
        --encoder '${vars.encoder}' --epochs ${vars.benepar_epochs} --gpu-id ${vars.gpu}
    deps: ["corpus/train.spacy"]
    outputs: ["training/benepar-model"]

  - name: train-pkuseg
    help: "Train pkuseg on the treebank's words"
    script:
      - "python -m spacy_ctb train-pkuseg corpus/train.spacy --output training/pkuseg"
    deps: ["corpus/train.spacy"]
    outputs: ["training/pkuseg"]

  - name: train-benepar-components
    help: "Train both components on benepar's parses, to make training/zh_ctb_benepar"
    # The model may be a name rather than a path, so no checksum can tell whether it changed.
    no_skip: true
    script:
      - >-
        python -m spacy train configs/benepar.cfg --output training/benepar-components
        --paths.train corpus/train.spacy --paths.dev '${vars.dev}' --gpu-id ${vars.gpu}
        --paths.pkuseg training/pkuseg --paths.benepar '${vars.benepar}'
        --training.max_steps ${vars.component_steps}
        --training.optimizer.learn_rate.total_steps ${vars.component_steps}
      - "python -m spacy_ctb finalize training/benepar-components/model-last --output training/zh_ctb_benepar --name ctb_benepar"
    deps: ["configs/benepar.cfg", "corpus/train.spacy", "${vars.dev}", "training/pkuseg"]
    outputs: ["training/zh_ctb_benepar"]

  - name: train-on-corrections
    help: "Continue a pipeline on corrected trees, to make training/zh_ctb_custom"
    no_skip: true
    script:
      - "python -m spacy_ctb finetune '${vars.corrections}' --model '${vars.base}' --output training/zh_ctb_custom"
    deps: ["${vars.corrections}"]
    outputs: ["training/zh_ctb_custom"]

  - name: evaluate
    help: "Score the pipeline on the test trees, given text, words and trees"
    script:
      - "python -m spacy_ctb evaluate '${vars.test}' --model '${vars.pipeline}' --given text"
      - "python -m spacy_ctb evaluate '${vars.test}' --model '${vars.pipeline}' --given words"
      - "python -m spacy_ctb evaluate '${vars.test}' --model '${vars.pipeline}' --given trees"
    deps: ["${vars.pipeline}"]

  - name: package
    help: "Build wheels of the pipeline and of spacy_ctb, in packages/"
    script:
      - "python -m pip wheel . --no-deps --quiet --wheel-dir packages"
      - "python -m spacy package '${vars.pipeline}' packages --build wheel --force"
    deps: ["${vars.pipeline}"]
    outputs: ["packages"]
