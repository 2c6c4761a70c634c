"""The sounds on which the default comparison is tried: Debian's recordings, and test signals."""

import glob
import os
import subprocess
from collections.abc import Iterator
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

Samples = NDArray[numpy.float64]

RATES = [8000, 16000, 22050, 44100, 48000, 96000, 192000]
CHANNELS = [1, 1, 1, 2, 2, 2, 3, 6, 8]
SOUNDFONT = "/usr/share/sounds/sf2/TimGM6mb.sf2"
VOICES = ["en", "de", "fr", "es", "it", "pl", "en+f3", "de+f2", "fi+m3", "en+whisper"]


class Sound(NamedTuple):
    name: str
    samples: Samples  # a column for each channel
    rate: int


def found(pattern: str, package: str) -> list[str]:
    paths = sorted(glob.glob(pattern))
    if not paths:
        raise SystemExit(f"audio_quality needs Debian's {package}")
    return paths


def load(path: str, name: str, *effects: str) -> Sound:
    channels, rate = (int(subprocess.check_output(["soxi", fact, path])) for fact in ("-c", "-r"))
    raw = subprocess.check_output(["sox", "-V1", path, "-t", "f32", "-", *effects])
    return Sound(name, numpy.frombuffer(raw, "<f4").reshape(-1, channels).astype(float), rate)


def recordings() -> Iterator[Sound]:
    for path in (found("/usr/share/codec2/wav/*.wav", "codec2-examples")
                 + found("/usr/share/sounds/alsa/*.wav", "alsa-utils")
                 + found("/usr/share/sonic-pi/samples/*.flac", "sonic-pi-samples")):
        yield load(path, os.path.basename(path), "trim", "0", "2")


def renderings() -> Iterator[Sound]:
    for voice in VOICES:
        subprocess.check_call(["espeak-ng", "-v", voice, "-w", "speech.wav", "17, 365"])
        yield load("speech.wav", f"espeak-ng {voice}")
    for path in found("/usr/share/games/openttd/baseset/openmsx/*.mid", "openttd-openmsx"):
        command = f"fluidsynth -niq -r 44100 -g 0.6 -T raw -O float -F - {SOUNDFONT} {path}"
        with subprocess.Popen(command.split(), stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL) as synth:
            assert synth.stdout
            raw = synth.stdout.read(7 * 44100 * 8)
            synth.kill()
        samples = numpy.frombuffer(raw, "<f4").reshape(-1, 2).astype(float)
        yield Sound(os.path.basename(path), samples[5 * 44100:], 44100)


def signal(kind: str, frames: int, rate: int, random: numpy.random.Generator) -> Samples:
    time = numpy.arange(frames) / rate
    hz = random.choice([55, 220, 440, 1000, 1500, 3000, 50 * (rate / 125) ** random.random()])
    if kind == "sweep":
        hz = 20 * (rate / 50) ** (time / time[-1])
    cycles = numpy.cumsum(hz * numpy.ones(frames)) / rate
    spectrum = numpy.fft.rfft(random.normal(size=frames))
    shapes = {
        "saw": cycles % 1 - 0.5,
        "chord": sum(numpy.sin(2 * numpy.pi * cycles * ratio) for ratio in (0.5, 0.63, 0.75, 1)),
        "pluck": numpy.sin(2 * numpy.pi * cycles) * numpy.exp(-12 * (time % 0.25)),
        "white noise": random.uniform(-1, 1, frames),
        "pink noise": numpy.fft.irfft(spectrum / numpy.arange(1, len(spectrum) + 1) ** 0.5, frames),
    }
    return numpy.asarray(shapes.get(kind, numpy.sin(2 * numpy.pi * cycles)))


def signals(random: numpy.random.Generator) -> Iterator[Sound]:
    for kind in ("sine", "saw", "chord", "pluck", "sweep", "white noise", "pink noise"):
        for title, peak, count in (("", 0.5, 8), ("faint ", 0.003, 4), ("64 frames of ", 0.5, 4)):
            for _ in range(count):
                rate = int(random.choice(RATES))
                frames = 64 if "64" in title else int(rate * random.uniform(0.3, 1))
                samples = numpy.column_stack([signal(kind, frames, rate, random)
                                              for _ in range(random.choice(CHANNELS))])
                yield Sound(title + kind, samples * peak / abs(samples).max(), rate)


def resampled(samples: Samples, frames: int) -> Samples:
    spectrum = numpy.fft.rfft(samples, axis=0)[:frames // 2 + 1]
    return numpy.asarray(numpy.fft.irfft(spectrum, frames, axis=0) * frames / len(samples))


def padded(samples: Samples, before: int, after: int) -> Samples:
    return numpy.pad(samples, ((before, after), (0, 0)))


def recast(sound: Sound, random: numpy.random.Generator) -> Sound:
    """Its first half second, at another rate, level and number of channels."""
    rate, channels = int(random.choice(RATES)), int(random.choice(CHANNELS))
    samples = sound.samples[:sound.rate // 2]
    samples = resampled(samples, len(samples) * rate // sound.rate)
    samples = numpy.hstack([
        padded(samples[:, [k % samples.shape[1]]], 37 * k, 37 * (channels - k)) * 0.85**k
        for k in range(channels)])
    samples *= random.choice([0.9, 0.3, 0.05]) / abs(samples).max()
    return Sound(f"{sound.name}, recast", samples, rate)


def halves() -> tuple[list[Sound], list[Sound]]:
    """The sounds on which the limits were set, and those that were held out."""
    random = numpy.random.default_rng(1)
    real = [*recordings(), *renderings()]
    made = list(signals(random))
    first, second = ([*real[half::2], *made[half::2],
                      *(recast(sound, random) for sound in real[half::4])] for half in (0, 1))
    return first, second
