# A user's script, written against release 0.1.0. It runs in a folder with corpus.csv and recordings/, and its
# arguments are two recordings of one speaker. commands.test.ts runs `worker`, which needs a server.
set -euo pipefail
first=$1 second=$2
one=(--threads 1)
short=(--iterations 2 --threads 1)

sonorant info corpus.csv "${one[@]}" --json >info.json
sonorant manifest recordings --out all.csv
sonorant split corpus.csv --ratios 0.5,0.25,0.25 --group speaker --seed 1 --no-audio --out splits
sonorant leaks splits --no-audio
sonorant features corpus.csv --preset kaldi-mfcc --cepstra 6 --no-energy --out features "${one[@]}"
sonorant export features --out features.npz
sonorant import features.npz --manifest corpus.csv --dtype float16 --out copy
sonorant check copy
sonorant batches features --subset splits/train.csv --labels speaker --crop 40 --scale standard \
  --batch-size 5 --epoch 1 --shard 0/2 --out batches.tar "${one[@]}" --json >batches.json
sonorant pairs features --count 4 --out pairs "${one[@]}"
sonorant abx features --on label --across speaker --max-across 1 "${one[@]}" --json >abx.json

sonorant train kmeans features --components 2 --out kmeans.safetensors "${short[@]}"
sonorant train gmm features --components 4 --out ubm.safetensors "${short[@]}"
sonorant train full-gmm features --start ubm.safetensors --out full.safetensors "${short[@]}"
sonorant train map features --ubm ubm.safetensors --relevance 8 --out map.safetensors "${short[@]}"
sonorant stats features --ubm ubm.safetensors --out stats "${one[@]}"
sonorant train ivector stats --ubm ubm.safetensors --rank 5 --out ivector.safetensors "${short[@]}"
sonorant train isv stats --ubm ubm.safetensors --rank 2 --out isv.safetensors "${short[@]}"
sonorant train jfa stats --ubm ubm.safetensors --speaker-rank 3 --channel-rank 2 --out jfa.safetensors "${short[@]}"
sonorant embed stats --model ivector.safetensors --out vectors "${one[@]}"
sonorant train transform vectors --steps lda,length --dimensions 4 --out lda.safetensors
sonorant train plda vectors --transform lda.safetensors --out plda.safetensors "${short[@]}"
sonorant train subspace-plda vectors --speaker-rank 2 --channel-rank 1 --out subspace.safetensors "${short[@]}"
sonorant train ppca vectors --rank 2 --out ppca.safetensors "${short[@]}"
sonorant score vectors --enroll vectors --model plda.safetensors --normalise-length --out vector-scores.txt
sonorant eval vector-scores.txt --test corpus.csv --target-prior 0.05 --det det.csv --json >eval.json

sonorant run corpus.csv --model gmm --components 8 --no-augment --out run "${one[@]}" --json >run.json
sonorant enroll --speaker ann "$first" --model run --speakers team.safetensors
sonorant verify "$second" --speaker ann --model run --speakers team.safetensors --false-accept-rate 5% --json >verify.json
sonorant identify "$second" --model run --speakers team.safetensors --top 1 --json >identify.json
sonorant score splits/test.csv --model run --speakers team.safetensors --out scores.txt "${one[@]}"
sonorant clean run

sonorant plot spectrogram "$first" --out spectrogram.svg
sonorant plot features "$first" --preset kaldi-mfcc --standardise --out features.svg
sonorant plot dtw "$first" "$second" --out dtw.svg
sonorant plot attention weights.npy --text ab --out attention.svg
sonorant plot det vector-scores.txt --test corpus.csv --names PLDA --out det.svg
