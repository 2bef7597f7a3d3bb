"""The kinds of file that people own, each made of the pattern in `pattern.py`."""

import math
import struct
import subprocess

from PIL import Image

from . import pattern
from .pattern import TO_HDR, make

SECONDS = 10
H264 = "-c:v libx264 -preset superfast -g 50"
HEVC = "-c:v libx265 -preset ultrafast -x265-params log-level=none:keyint=50"
HDR = "-pix_fmt yuv420p10le -color_primaries bt2020 -colorspace bt2020nc -color_trc"
PAL = "-vf scale=720:576,setdar=16/9 -c:v mpeg2video -q:v 4"

FILMS = {
    "plain.mp4": f"{H264} -c:a aac",
    "plain.mkv": f"{H264} -c:a aac",
    "in-order.mkv": f"{H264} -bf 0 -c:a dca -strict -2",
    "ac3.mkv": f"{H264} -c:a ac3 -ac 6",
    "dts.mkv": f"{H264} -c:a dca -strict -2",
    "eac3.mkv": f"{H264} -c:a eac3 -ac 6",
    "truehd.mkv": f"{H264} -c:a truehd -strict -2 -ac 2",
    "surround.mp4": f"{H264} -c:a aac -ac 6",
    "ten-bit.mkv": f"{H264} -pix_fmt yuv420p10le -c:a flac",
    "camera.mov": f"{H264} -pix_fmt yuv422p -c:a pcm_s16be",
    "large.mp4": f"{H264} -vf fps=5,scale=2560:1440 -c:a aac",
    "hevc.mp4": f"{HEVC} -tag:v hvc1 -c:a aac",
    "hevc-dts.mkv": f"{HEVC} -c:a dca -strict -2",
    "hdr10.mkv": f"{HEVC} -vf {TO_HDR}:t=smpte2084 {HDR} smpte2084 -c:a ac3",
    "hlg.mov": f"{HEVC} -vf {TO_HDR}:t=arib-std-b67 {HDR} arib-std-b67 -c:a aac",
    "vp9.webm": "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -g 50 -c:a libopus",
    "vp8-odd-size.webm": "-s 321x181 -c:v libvpx -deadline realtime -c:a libvorbis",
    "av1.mkv": "-c:v libaom-av1 -usage realtime -cpu-used 8 -g 50 -c:a libopus",
    "xvid.avi": "-c:v mpeg4 -bf 2 -q:v 4 -c:a libmp3lame",
    "no-timestamps.avi": f"{H264} -bf 3 -c:a libmp3lame",
    "recording.ts": f"{H264} -c:a aac",
    "late-clock.ts": f"{H264} -c:a ac3 -output_ts_offset 50000",
    "interlaced.ts": f"{PAL} -flags +ilme+ildct -top 1 -c:a mp2",
    "dvd.vob": f"{PAL} -c:a ac3",
    "wide-pixels.mkv": f"{H264} -vf scale=240:180,setsar=1 -aspect 16:9 -c:a aac",
    "second-track.mkv": f"-map 0 -map 2 -map 1 {H264} -c:a aac -disposition:a:0 0 -disposition:a:1 default",
    "uneven-rate.mkv": f"{H264} -vf select=lt(t\\,5)+not(mod(n\\,3)) -fps_mode vfr -c:a aac",
    "one-key-frame.mkv": "-c:v libx264 -preset superfast -g 999 -c:a flac",
    "no-index.mkv": f"{H264} -c:a aac -live 1",
    "silent.mp4": f"-map 0 {H264}",
    "windows.wmv": "-c:v wmv2 -q:v 4 -c:a wmav2",
    "flash.flv": f"{H264} -c:a aac",
    "theora.ogv": "-c:v libtheora -q:v 6 -c:a libvorbis",
}
# The filter that stores a picture turned, and the mark that turns it back.
TURNED = {"portrait.mov": ("transpose=clock", 90), "upside-down.mp4": ("hflip,vflip", 180)}
SONGS = {
    "plain.mp3": "",
    "no-header.mp3": "-q:a 0 -write_xing 0 -af volume=if(lt(t\\,1)\\,1\\,0.01):eval=frame",
    "plain.flac": "-ar 44100 -sample_fmt s16",
    "studio.flac": "-ar 96000 -sample_fmt s32",
    "deep.flac": "-sample_fmt s32",
    "surround.flac": "-ac 6",
    "alac.m4a": "-c:a alac -sample_fmt s16p",
    "aac.m4a": "",
    "bare.aac": "",
    "voice.opus": "",
    "vorbis.ogg": "",
    "deep.wav": "-c:a pcm_s24le",
    "plain.aiff": "",
    "windows.wma": "",
    "wavpack.wv": "",
}
PHOTOS = ["turned.jpg", "turned.png", "turned.webp", "phone.heic", "web.avif", "scan.tiff"]
NAMES = [*FILMS, *TURNED, "joined.ts", *SONGS, *PHOTOS]


def turned(film, degrees):
    """An MP4 whose first track is shown turned anticlockwise. No option writes this matrix in every ffmpeg."""
    cosine, sine = (round(65536 * part(math.radians(degrees))) for part in (math.cos, math.sin))
    matrix = struct.pack(">5i", cosine, -sine, 0, sine, cosine)
    start = film.index(b"tkhd", film.rindex(b"moov")) + 44
    return film[:start] + matrix + film[start + len(matrix) :]


def file(folder, name):
    """Makes one of `NAMES`, unless the folder has it."""
    path = folder / name
    if path.exists():
        return path
    if name in FILMS:
        make(path, FILMS[name], SECONDS)
    elif name in SONGS:
        make(path, f"-map 1 {SONGS[name]}", SECONDS)
    elif name in TURNED:
        filters, degrees = TURNED[name]
        stored = make(folder / f"stored-{name}", f"{H264} -vf {filters} -c:a aac", SECONDS)
        path.write_bytes(turned(stored.read_bytes(), degrees))
    elif name == "joined.ts":
        halves = [make(folder / f"{n}.ts", f"{H264} -c:a ac3 -ss {n} -t 5", SECONDS) for n in (0, 5)]
        path.write_bytes(b"".join(half.read_bytes() for half in halves))
    elif name.startswith("turned."):
        exif = Image.Exif()
        exif[0x0112] = 6
        pattern.still().convert("RGB").transpose(Image.Transpose.ROTATE_90).save(path, exif=exif)
    else:
        pattern.still().save(folder / "still.png")
        subprocess.run(["vips", "copy", folder / "still.png", path], check=True)
    return path


def srt(path, *cues):
    """Each cue is its first second, its last and its text."""
    path.parent.mkdir(parents=True, exist_ok=True)
    blocks = [f"{n}\n00:00:{a:02},000 --> 00:00:{b:02},000\n{text}\n\n" for n, (a, b, text) in enumerate(cues, 1)]
    path.write_text("".join(blocks))
    return path


def pgs(path, start, end):
    """Blu-ray subtitles for the pattern: a white box, 80 by 20, in the middle of the picture's foot."""

    def segment(second, kind, body):
        return b"PG" + struct.pack(">IIBH", second * 90_000, 0, kind, len(body)) + body

    def composition(second, number, objects):
        head = struct.pack(">HHBHBBBB", 320, 180, 0x10, number, 0x80, 0, 0, objects)
        return segment(second, 0x16, head + struct.pack(">HBBHH", 0, 0, 0, 120, 150) * objects)

    runs = struct.pack(">BHBBB", 0, 0xC000 | 80, 1, 0, 0) * 20
    bitmap = struct.pack(">HBB", 0, 0, 0xC0) + (len(runs) + 4).to_bytes(3) + struct.pack(">HH", 80, 20) + runs
    palette = bytes([0, 0, 1, 235, 128, 128, 255])
    # An empty screen at 0 keeps ffmpeg from moving the first line to the film's start.
    parts = [composition(0, 0, 0), segment(0, 0x80, b"")]
    parts += [composition(start, 1, 1), segment(start, 0x14, palette), segment(start, 0x15, bitmap)]
    parts += [segment(start, 0x80, b""), composition(end, 2, 0), segment(end, 0x80, b"")]
    path.write_bytes(b"".join(parts))
    return path


def two_languages(folder, seconds=pattern.SPAN):
    """English is the pattern's sound, and French the other. Each has subtitles, and a third track is forced."""
    texts = [
        srt(folder / f"text/{text}.srt", *((second, second + 2, text) for second in range(0, seconds, 2)))
        for text in ("Hello", "Bonjour", "Sign")
    ]
    languages = {"a:0": "eng", "a:1": "fre", "s:0": "eng", "s:1": "fre", "s:2": "eng"}
    labels = " ".join(f"-metadata:s:{stream} language={code}" for stream, code in languages.items())
    marks = "-disposition:s:0 0 -disposition:s:2 forced -default_mode passthrough"
    streams = " ".join(f"-map {number}" for number in range(6))
    return make(folder / "Two.mkv", f"{streams} {H264} -c:a aac -c:s srt {labels} {marks}", seconds, texts)
