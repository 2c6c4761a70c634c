"""How well the default comparison tells faults from harmless changes, and names them."""

import collections
import struct
import subprocess

import numpy

from toolkit.sounds import halves, padded, resampled

ALIKE, DIFFERENT = 0, 1
STEP = 1 / 32768

# A change that moves no sample by more is within reach of dither, and is not tried as a fault.
FAINTEST_FAULT = 4 * STEP

NAMES = {"dropout of 64": "dropout", "7 cents": "cents"}


def save(path, sound, rate):
    data = sound.astype("<f4").tobytes()
    channels = sound.shape[1]
    form = struct.pack("<HHIIHH", 3, channels, rate, rate * 4 * channels, 4 * channels, 32)
    with open(path, "wb") as file:
        file.write(struct.pack("<4sI8sI", b"RIFF", 36 + len(data), b"WAVEfmt ", len(form)) + form)
        file.write(struct.pack("<4sI", b"data", len(data)) + data)


def noise_shaped(sound, rate):
    command = f"sox -V1 -R -t f32 -r {rate} -c {sound.shape[1]} - -t s16 - dither -s".split()
    raw = subprocess.check_output(command, input=sound.astype("<f4").tobytes())
    return numpy.frombuffer(raw, "<i2").reshape(sound.shape) * STEP


def dithered(sound, random):
    dither = random.random(sound.shape) - random.random(sound.shape)
    return numpy.round(sound / STEP + dither) * STEP


def harmless_changes(sound, rate, random):
    frames = len(sound)
    shift = int(random.integers(1, min(32, frames // 8) + 1))
    yield "dither", dithered(sound, random)
    if abs(sound).max() < 0.998:  # above that, sox clips
        yield "noise-shaped dither", noise_shaped(sound, rate)
    yield "cast to 16 bits", numpy.trunc(sound * 32767) * STEP
    yield "24 bits", numpy.round(sound * 2**23) / 2**23
    yield "rounding", sound * random.normal(1, 1e-6, sound.shape)
    yield "0.05 dB", sound * 1.0058
    yield "delay", padded(sound, shift, 0)
    yield "delay in the same buffer", padded(sound, shift, 0)[:frames]
    yield "advance", sound[shift:]
    yield "rotation", numpy.roll(sound, shift * random.choice([-1, 1]), axis=0)
    yield "trailing silence", padded(sound, 0, rate // 2)
    yield "delay, silence and dither", dithered(padded(sound, shift, rate // 10), random)


def changed(sound, where, factor=1, added=0):
    sound = sound.copy()
    sound[where] = sound[where] * factor + added
    return sound


def zero_crossing_after(frame, samples):
    """There an inversion makes the least click."""
    return frame + int((samples[frame:] * samples[frame] <= 0).argmax())


def faults_all_over(sound, rate, channel):
    frames, channels = sound.shape
    peak = abs(sound).max()
    last_audible = numpy.nonzero(abs(sound).max(axis=1) > 0.002 * peak)[0][-1]
    hum = numpy.sin(2 * numpy.pi * 50 * numpy.arange(frames) / rate)[:, None]
    yield "0.5 dB", changed(sound, numpy.s_[:, channel], 1.06)
    yield "ramp", sound * numpy.linspace(1, 0.8, frames)[:, None]
    yield "7 cents", resampled(sound, round(frames / 2 ** (7 / 1200)))
    yield "inverted", changed(sound, numpy.s_[:, channel], -1)
    yield "cut tail", sound[:last_audible * 9 // 10]
    yield "clipping", numpy.clip(sound, -0.9 * peak, 0.9 * peak)
    yield "DC", sound + 0.0015
    yield "hum 50 dB down", sound + hum * (2 * (sound**2).mean() / 1e5) ** 0.5
    steps = 2048 - frames % 2
    yield "12 bits", numpy.round(sound * steps) / steps
    yield "dulled", sound * 0.9 + padded(sound, 1, 0)[:frames] * 0.1
    if abs(sound - sound[:, ::-1]).max() > 0.02 * peak:  # otherwise they differ in their dither
        yield "swapped", sound[:, ::-1]
    if channels > 1:
        late = padded(sound, 1, 0)[:frames, channel]
        yield "one channel a sample late", changed(sound, numpy.s_[:, channel], 0, late)


def faults_in_one_place(sound, rate, channel, random):
    frames = len(sound)
    energy = numpy.cumsum(sound[:, channel] ** 2)
    loud = int(numpy.searchsorted(energy, energy[-1] * random.uniform(0.2, 0.8)))
    loud = max(loud, min(40, frames // 2))  # nearer the start, a dropped sample is much like a shift
    anywhere = int(random.integers(frames)), channel
    at_an_end = int(random.integers(-8, 8)), channel
    yield "dropped note", changed(sound, numpy.s_[loud:loud + rate // 8], 0)
    later = zero_crossing_after(loud, sound[:, channel])
    yield "inverted later", changed(sound, numpy.s_[later:], -1)
    yield "click", changed(sound, anywhere, added=0.1)
    yield "click at an end", changed(sound, at_an_end, added=0.1)
    yield "dropout of 64", changed(sound, numpy.s_[loud:loud + 64, channel], 0)
    yield "dropout of 8", changed(sound, numpy.s_[loud:loud + 8], 0)
    yield "dropped sample", numpy.delete(sound, loud, axis=0)
    yield "repeated sample", numpy.insert(sound, loud, sound[loud], axis=0)
    noise = random.uniform(-0.4, 0.4, sound[:16].shape) * abs(sound).max()
    yield "delay that lets in noise", numpy.vstack([noise, sound])[:frames]
    yield "NaN", changed(sound, anywhere, numpy.nan)


def is_faint(sound, other):
    """The last sample may go, as it does in a shift."""
    frames = max(len(sound), len(other))
    difference = padded(sound, 0, frames - len(sound)) - padded(other, 0, frames - len(other))
    if abs(len(sound) - len(other)) == 1:
        difference = difference[:-1]
    return abs(difference).max() <= FAINTEST_FAULT


def changes(sound, rate, random):
    """Yields each change's name, the verdict that it should get, and the changed sound."""
    channel = int(random.integers(sound.shape[1]))
    for name, other in harmless_changes(sound, rate, random):
        yield name, ALIKE, other
    for name, other in (*faults_all_over(sound, rate, channel),
                        *faults_in_one_place(sound, rate, channel, random)):
        if not is_faint(sound, other):
            yield name, DIFFERENT, other


def judge(bench, title, sounds):
    tried, right = collections.Counter(), collections.Counter()
    for number, (label, sound, rate) in enumerate(sounds):
        save("original.wav", sound, rate)
        subprocess.check_call(["tine-audio", "extract", "original.wav", "-o", "original.ref"])
        for name, wanted, other in changes(sound, rate, numpy.random.default_rng(number)):
            save("changed.wav", other, rate)
            result = subprocess.run(["tine-audio", "compare", "original.ref", "changed.wav"],
                                    stdout=subprocess.PIPE, text=True)
            tried.update([wanted, name])
            right[wanted] += result.returncode == wanted
            right[name] += name in NAMES and NAMES[name] in result.stdout
            if result.returncode != wanted:
                bench.figure(f"{label} at {rate} Hz", f"{name}: misjudged")
    title = f"{len(sounds)} sounds {title}"
    bench.figure(f"{title}, harmless changes passed", f"{right[ALIKE]} of {tried[ALIKE]}", target="all")
    bench.figure(f"{title}, faults caught", f"{right[DIFFERENT]} of {tried[DIFFERENT]}", target="99.5%")
    for name in NAMES:
        bench.figure(f"{title}, {name} named", f"{right[name]} of {tried[name]}")


def run(bench):
    tuned_on, held_out = halves()
    judge(bench, "tuned on", tuned_on)
    judge(bench, "held out", held_out)
