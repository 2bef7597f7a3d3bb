// Reads each kind of tag directly: TagLib's generic PropertyMap costs more than parsing the file does.
#include <taglib/aifffile.h>
#include <taglib/fileref.h>
#include <taglib/flacfile.h>
#include <taglib/id3v2framefactory.h>
#include <taglib/id3v2tag.h>
#include <taglib/mp4file.h>
#include <taglib/mpegfile.h>
#include <taglib/textidentificationframe.h>
#include <taglib/vorbisfile.h>
#include <taglib/wavfile.h>
#include <taglib/xiphcomment.h>

#include <array>
#include <string>

#include "CTags.h"
#include "MPEGLength.h"
#include "ReadOnlyStream.h"

using namespace TagLib;

namespace {

enum Field {
    title,
    artist,
    album,
    albumArtist,
    genre,
    composer,
    conductor,
    date,
    track,
    disc,
    compilation,
    fieldCount
};

struct Names {
    const char *id3, *mp4;
    String xiph;
};

const std::array<Names, fieldCount> &names() {
    static const std::array<Names, fieldCount> table = {{
        {"TIT2", "\251nam", "TITLE"},
        {"TPE1", "\251ART", "ARTIST"},
        {"TALB", "\251alb", "ALBUM"},
        {"TPE2", "aART", "ALBUMARTIST"},
        {"TCON", "\251gen", "GENRE"},
        {"TCOM", "\251wrt", "COMPOSER"},
        {"TPE3", "----:com.apple.iTunes:CONDUCTOR", "CONDUCTOR"},
        {"TDRC", "\251day", "DATE"},
        {"TRCK", "trkn", "TRACKNUMBER"},
        {"TPOS", "disk", "DISCNUMBER"},
        {"TCMP", "cpil", "COMPILATION"},
    }};
    return table;
}

struct Tags {
    std::array<std::string, fieldCount> text;
    bool hasPicture = false;

    /// The first source to give a field wins. Several names are joined; of anything else the first is kept.
    void offer(int field, const StringList &values) {
        if (values.isEmpty()) return;
        bool isNames = field == artist || field == albumArtist || field == composer;
        offer(field, isNames && values.size() > 1 ? values.toString(", ") : values.front());
    }

    void offer(int field, const String &value) {
        if (text[field].empty()) text[field] = value.substr(0, 500).stripWhiteSpace().to8Bit(true);
    }

    void offer(int field, unsigned number) {
        if (text[field].empty() && number > 0) text[field] = std::to_string(number);
    }

    int number(Field field) const { return std::clamp(std::strtol(text[field].c_str(), nullptr, 10), 0L, 99999L); }

    void read(const ID3v2::Tag *tag) {
        if (!tag) return;
        for (const ID3v2::Frame *frame : tag->frameList()) {
            const ByteVector id = frame->frameID();
            hasPicture |= id == "APIC";
            const auto *values = dynamic_cast<const ID3v2::TextIdentificationFrame *>(frame);
            for (int field = 0; values && field < fieldCount; field++) {
                if (id != names()[field].id3) continue;
                StringList list = values->fieldList();
                bool isNumberedGenre =
                    field == genre && !list.isEmpty() && std::isdigit(list.front().toCString()[0] & 0x7F);
                offer(field, isNumberedGenre ? StringList(tag->genre()) : list);
            }
        }
    }

    void read(Ogg::XiphComment *tag) {
        if (!tag) return;
        const Ogg::FieldListMap &fields = tag->fieldListMap();
        auto take = [&](int field, const String &name) {
            if (auto found = fields.find(name); found != fields.end()) offer(field, found->second);
        };
        for (int field = 0; field < fieldCount; field++) take(field, names()[field].xiph);
        if (text[albumArtist].empty()) take(albumArtist, "ALBUM ARTIST");
        hasPicture |= !tag->pictureList().isEmpty();
    }

    void read(const MP4::Tag *tag) {
        if (!tag) return;
        for (const auto &[key, item] : tag->itemMap()) {
            hasPicture |= key == "covr";
            for (int field = 0; field < fieldCount; field++) {
                if (key != names()[field].mp4) continue;
                if (field == track || field == disc) offer(field, item.toIntPair().first);
                else if (field == compilation) offer(field, item.toBool());
                else offer(field, item.toStringList());
            }
        }
    }

    /// Fills the gaps from whatever else the file has: ID3v1, APE, RIFF INFO or ASF.
    void readBasics(const Tag *tag) {
        if (!tag) return;
        if (text[title].empty()) offer(title, tag->title());
        if (text[artist].empty()) offer(artist, tag->artist());
        if (text[album].empty()) offer(album, tag->album());
        if (text[genre].empty()) offer(genre, tag->genre());
        if (text[date].empty()) offer(date, tag->year());
        if (text[track].empty()) offer(track, tag->track());
    }
};

/// Reads the tags that are particular to the file's format, and returns its bits per sample where that has a meaning.
int readFormat(File *file, Tags &tags) {
    if (auto *mpeg = dynamic_cast<MPEG::File *>(file)) {
        tags.read(mpeg->ID3v2Tag());
    } else if (auto *flac = dynamic_cast<FLAC::File *>(file)) {
        tags.read(flac->xiphComment());
        tags.read(flac->ID3v2Tag());
        tags.hasPicture |= !flac->pictureList().isEmpty();
        return flac->audioProperties()->bitsPerSample();
    } else if (auto *mp4 = dynamic_cast<MP4::File *>(file)) {
        tags.read(mp4->tag());
        return mp4->audioProperties()->codec() == MP4::Properties::ALAC ? mp4->audioProperties()->bitsPerSample() : 0;
    } else if (auto *wav = dynamic_cast<RIFF::WAV::File *>(file)) {
        tags.read(wav->ID3v2Tag());
        tags.readBasics(wav->InfoTag());
        return wav->audioProperties()->bitsPerSample();
    } else if (auto *aiff = dynamic_cast<RIFF::AIFF::File *>(file)) {
        tags.read(aiff->tag());
        return aiff->audioProperties()->bitsPerSample();
    } else {
        tags.read(dynamic_cast<Ogg::XiphComment *>(file->tag()));
    }
    return 0;
}

/// The commonest formats are opened by name, which spares them TagLib's trial of every format in turn.
FileRef open(IOStream *stream, const std::string &extension) {
    auto *frames = ID3v2::FrameFactory::instance();
    if (extension == "mp3") return FileRef(new MPEG::File(stream, frames));
    if (extension == "aac") return FileRef(new MPEG::File(stream, frames, false));
    if (extension == "flac") return FileRef(new FLAC::File(stream, frames));
    if (extension == "m4a") return FileRef(new MP4::File(stream));
    if (extension == "ogg") return FileRef(new Ogg::Vorbis::File(stream));
    return FileRef();
}

bool hasSound(const FileRef &file) {
    return !file.isNull() && file.audioProperties() && file.audioProperties()->sampleRate() > 0;
}

} // namespace

bool ctags_read(int descriptor, long size, const char *extension, ctags_audio *audio) try {
    static thread_local Tags tags;
    tags = Tags();
    *audio = ctags_audio();
    ReadOnlyStream stream(descriptor, size);
    FileRef file = open(&stream, extension);
    // This TagLib reads the tags of raw AAC, but not its sound.
    if (std::string(extension) != "aac") {
        if (!hasSound(file)) file = FileRef(&stream);
        if (!hasSound(file)) return false;
        const AudioProperties *sound = file.audioProperties();
        audio->milliseconds = sound->lengthInMilliseconds();
        audio->kilobits_per_second = sound->bitrate();
        audio->sample_rate = sound->sampleRate();
        audio->channels = sound->channels();
        if (auto *mpeg = dynamic_cast<MPEG::File *>(file.file())) measureIfVariable(*mpeg, *audio);
    }
    audio->bits_per_sample = readFormat(file.file(), tags);
    tags.readBasics(file.file()->tag());
    audio->title = tags.text[title].c_str();
    audio->artist = tags.text[artist].c_str();
    audio->album = tags.text[album].c_str();
    audio->album_artist = tags.text[albumArtist].c_str();
    audio->genre = tags.text[genre].c_str();
    audio->composer = tags.text[composer].c_str();
    audio->conductor = tags.text[conductor].c_str();
    audio->date = tags.text[date].c_str();
    audio->track = tags.number(track);
    audio->disc = tags.number(disc);
    audio->is_compilation = tags.number(compilation) != 0;
    audio->has_picture = tags.hasPicture;
    return true;
} catch (const std::exception &) {
    return false;
}
