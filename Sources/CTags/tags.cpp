// Opens an audio file as its format, and lists its sound and each of its tags.
#include <taglib/aifffile.h>
#include <taglib/apefile.h>
#include <taglib/asffile.h>
#include <taglib/id3v1genres.h>
#include <taglib/id3v2framefactory.h>
#include <taglib/id3v2header.h>
#include <taglib/mp4file.h>
#include <taglib/mpcfile.h>
#include <taglib/mpegfile.h>
#include <taglib/oggflacfile.h>
#include <taglib/opusfile.h>
#include <taglib/speexfile.h>
#include <taglib/trueaudiofile.h>
#include <taglib/vorbisfile.h>
#include <taglib/wavfile.h>
#include <taglib/wavpackfile.h>

#include <string_view>

#include "CTags.h"
#include "FLACBlocks.h"
#include "LegacyText.h"
#include "MPEGLength.h"
#include "PlainFile.h"
#include "PlainID3.h"
#include "Properties.h"
#include "ReadOnlyStream.h"

using namespace TagLib;

namespace {

enum class Format { other, mpeg, flac, mp4, vorbis, opus, speex, oggFLAC, wav, aiff, ape, wavPack, musepack, tta, asf };

struct Mark {
    unsigned offset;
    std::string_view bytes;
    Format format;
};

constexpr Mark marks[] = {
    {0, "fLaC", Format::flac},
    {4, "ftyp", Format::mp4},
    {28, "\1vorbis", Format::vorbis},
    {28, "OpusHead", Format::opus},
    {28, "Speex", Format::speex},
    {28, "\177FLAC", Format::oggFLAC},
    {0, "OggS", Format::other},
    {0, "RIFF", Format::wav},
    {0, "FORM", Format::aiff},
    {0, "MAC ", Format::ape},
    {0, "wvpk", Format::wavPack},
    {0, "MPCK", Format::musepack},
    {0, "MP+", Format::musepack},
    {0, "TTA1", Format::tta},
    {0, "\x30\x26\xB2\x75", Format::asf},
    {0, "\x1A\x45\xDF\xA3", Format::other},
};

/// Downloads are often named for another format than their own. The name decides only where an ID3 tag comes first.
Format formatOf(IOStream &stream, std::string_view extension) {
    const ByteVector block = stream.readBlock(40);
    stream.seek(0);
    const std::string_view head(block.data(), block.size());
    for (const Mark &mark : marks) {
        if (head.size() > mark.offset && head.substr(mark.offset, mark.bytes.size()) == mark.bytes) return mark.format;
    }
    if (extension == "mp3" || extension == "mp2" || extension == "mpga") return Format::mpeg;
    if (extension == "flac") return Format::flac;
    if (extension == "m4a" || extension == "m4b") return Format::mp4;
    if (extension == "ape") return Format::ape;
    return extension == "tta" ? Format::tta : Format::other;
}

MPEG::File openMPEG(IOStream &stream) {
#if TAGLIB_MAJOR_VERSION >= 2
    return MPEG::File(&stream);
#else
    return MPEG::File(&stream, ID3v2::FrameFactory::instance());
#endif
}

struct Reader {
    ReadOnlyStream &stream;
    Properties &properties;
    ctags_audio &audio;

    void read(Format format) {
        switch (format) {
        case Format::mpeg: stream.hideUpTo(PlainID3(stream, properties).read()); return readMPEG(openMPEG(stream));
        case Format::flac: return readFLAC();
        case Format::mp4: return readMP4(MP4::File(&stream));
        case Format::vorbis: return readOneTag(Ogg::Vorbis::File(&stream));
        case Format::opus: return readOneTag(Ogg::Opus::File(&stream));
        case Format::speex: return readOneTag(Ogg::Speex::File(&stream));
        case Format::oggFLAC: return readOggFLAC(Ogg::FLAC::File(&stream));
        case Format::asf: return readOneTag(ASF::File(&stream));
        case Format::wav: return readWAV(RIFF::WAV::File(&stream));
        case Format::aiff: return readAIFF(RIFF::AIFF::File(&stream));
        case Format::ape: noteLossless(APE::File(&stream)); break;
        case Format::wavPack: noteLossless(WavPack::File(&stream)); break;
        case Format::tta: noteLossless(TrueAudio::File(&stream)); break;
        case Format::musepack: noteSound(MPC::File(&stream)); break;
        case Format::other: break;
        }
        PlainFile(&stream).readTags(properties);
    }

    bool noteSound(const File &file) {
        const AudioProperties *sound = file.isValid() ? file.audioProperties() : nullptr;
        if (!sound || sound->sampleRate() <= 0) return false;
        audio.milliseconds = sound->lengthInMilliseconds();
        audio.kilobits_per_second = sound->bitrate();
        audio.sample_rate = sound->sampleRate();
        audio.channels = sound->channels();
        return true;
    }

    template <class Lossless> void noteLossless(const Lossless &file) {
        if (!noteSound(file)) return;
        audio.bits_per_sample = file.audioProperties()->bitsPerSample();
        audio.frames = static_cast<long>(file.audioProperties()->sampleFrames());
    }

    template <class Tagged> void readOneTag(const Tagged &file) {
        noteSound(file);
        if (file.isValid()) properties.read(file.tag());
    }

    void readMPEG(MPEG::File &&file) {
        if (noteSound(file)) measureIfVariable(file, audio);
        if (file.hasID3v2Tag()) properties.read(file.ID3v2Tag());
        if (file.hasAPETag()) properties.read(file.APETag());
        if (file.hasID3v1Tag()) properties.readFields(file.ID3v1Tag());
    }

    /// ID3 has no place in FLAC, but some rippers put it there.
    void readFLAC() {
        const ByteVector head = stream.bytes(0, ID3v2::Header::size());
        const long start = head.startsWith("ID3") ? ID3v2::Header(head).completeTagSize() : 0;
        FLACBlocks(stream, properties, audio).read(start);
        if (start > 0 || properties.list.size() <= 1) PlainFile(&stream).readTags(properties);
    }

    void readOggFLAC(const Ogg::FLAC::File &file) {
        readOneTag(file);
        noteLossless(file);
    }

    void readMP4(const MP4::File &file) {
        readOneTag(file);
        if (audio.sample_rate == 0 || file.audioProperties()->codec() != MP4::Properties::ALAC) return;
        audio.bits_per_sample = file.audioProperties()->bitsPerSample();
    }

    void readWAV(const RIFF::WAV::File &file) {
        if (!file.isValid()) return;
        noteLossless(file);
        properties.read(file.ID3v2Tag());
        properties.read(file.InfoTag());
    }

    void readAIFF(const RIFF::AIFF::File &file) {
        readOneTag(file);
        noteLossless(file);
        PlainFile(&stream).readAIFFText(properties);
    }
};

} // namespace

ctags_audio ctags_read(int descriptor, long size, const char *extension, const char *encoding) {
    static thread_local Properties properties;
    properties.clear();
    ctags_audio audio = {};
    try {
        LegacyText::use(encoding);
        ReadOnlyStream stream(descriptor, size);
        Reader{stream, properties, audio}.read(formatOf(stream, extension));
    } catch (const std::exception &) {
        audio = {};
        properties.clear();
    }
    audio.properties = properties.list.data();
    audio.properties_size = static_cast<long>(properties.list.size());
    audio.has_front_cover = properties.hasFrontCover;
    audio.has_other_picture = properties.hasOtherPicture;
    return audio;
}

const char *ctags_genre(int number) {
    static thread_local std::string name;
    name = ID3v1::genre(number).to8Bit(true);
    return name.c_str();
}
