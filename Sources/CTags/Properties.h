#pragma once
#include <taglib/apetag.h>
#include <taglib/asftag.h>
#include <taglib/attachedpictureframe.h>
#include <taglib/id3v2tag.h>
#include <taglib/infotag.h>
#include <taglib/mp4tag.h>
#include <taglib/textidentificationframe.h>
#include <taglib/uniquefileidentifierframe.h>
#include <taglib/xiphcomment.h>

#include <algorithm>
#include <string>
#include <string_view>

/// Lists what each kind of tag holds, under the tag's own names. What a name means is for TagProperty.swift to say.
/// TagLib's PropertyMap would do the listing too, but costs more than parsing the file does.
struct Properties {
    using String = TagLib::String;

    /// As much of a picture as `addPicture` needs.
    static constexpr unsigned pictureHeadBytes = 20;

    /// As `ctags_audio.properties` describes.
    std::string list;
    bool hasFrontCover = false, hasOtherPicture = false;

    void clear() {
        list.clear();
        hasFrontCover = hasOtherPicture = false;
    }

    /// The value is UTF-8.
    void add(std::string_view name, std::string_view value) {
        name = name.substr(0, name.find('\0'));
        value = value.substr(0, value.find('\0'));
        if (name.empty() || value.empty() || list.size() + name.size() + value.size() > mostBytes) return;
        for (const char letter : name)
            list += letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
        list.append(1, '\0').append(value).append(1, '\0');
    }

    void addText(std::string_view name, const String &value) { add(name, utf8(value)); }

    void endTag() { list += '\0'; }

    void read(const TagLib::ID3v2::Tag *tag) {
        using namespace TagLib::ID3v2;
        if (!tag) return;
        for (const Frame *frame : tag->frameList()) {
            if (const auto *text = dynamic_cast<const TextIdentificationFrame *>(frame)) {
                const TagLib::ByteVector id = frame->frameID();
                const std::string name(id.data(), id.size());
                const TagLib::StringList values = text->fieldList();
                if (name != "TXXX") addTexts(name, values);
                else if (!values.isEmpty()) addUserText(values);
            } else if (const auto *picture = dynamic_cast<const AttachedPictureFrame *>(frame)) {
                addPicture(picture->type(), picture->picture());
            } else if (const auto *identifier = dynamic_cast<const UniqueFileIdentifierFrame *>(frame)) {
                addText("UFID:" + identifier->owner().to8Bit(true), String(identifier->identifier()));
            }
        }
        endTag();
    }

    void read(TagLib::Ogg::XiphComment *tag) {
        if (!tag) return;
        for (const auto &[name, values] : tag->fieldListMap()) addTexts(utf8(name), values);
        addPictures(tag->pictureList());
        endTag();
    }

    void read(const TagLib::MP4::Tag *tag) {
        if (!tag) return;
        for (const auto &[key, item] : tag->itemMap()) {
            // A free-form item is called "----:com.apple.iTunes:NAME".
            const std::string whole = utf8(key), name = whole.substr(whole.rfind(':') + 1);
            if (whole == "trkn" || whole == "disk") addNumber(name, item.toIntPair().first);
            else if (whole == "cpil") addNumber(name, item.toBool());
            else if (whole == "stik") addNumber(name, item.toByte());
            else if (whole != "covr") addTexts(name, item.toStringList());
            else
                for (const auto &cover : item.toCoverArtList()) addPicture(frontCover, cover.data());
        }
        endTag();
    }

    void read(const TagLib::APE::Tag *tag) {
        if (!tag) return;
        for (const auto &[name, item] : tag->itemListMap()) {
            if (item.type() == TagLib::APE::Item::Text) addTexts(utf8(name), item.values());
            if (!name.startsWith("COVER ART")) continue;
            // The picture follows its file's name.
            const TagLib::ByteVector bytes = item.binaryData();
            addPicture(name == "COVER ART (FRONT)" ? frontCover : backCover, bytes.mid(bytes.find('\0') + 1));
        }
        endTag();
    }

    void read(TagLib::ASF::Tag *tag) {
        using TagLib::ASF::Attribute;
        if (!tag) return;
        addText("TITLE", tag->title());
        addText("AUTHOR", tag->artist());
        for (const auto &[key, attributes] : tag->attributeListMap()) {
            const std::string name = utf8(key);
            for (const Attribute &value : attributes) {
                if (name == "WM/Picture") addPicture(value.toPicture().type(), value.toPicture().picture());
                else if (value.type() == Attribute::UnicodeType) addText(name, value.toString());
                else if (value.type() == Attribute::BoolType) addNumber(name, value.toBool());
                else if (value.type() == Attribute::WordType) addNumber(name, value.toUShort());
                else if (value.type() == Attribute::DWordType) addNumber(name, value.toUInt());
            }
        }
        endTag();
    }

    void read(const TagLib::RIFF::Info::Tag *tag) {
        if (!tag) return;
        for (const auto &[id, value] : tag->fieldListMap()) addText(std::string(id.data(), id.size()), value);
        endTag();
    }

    /// ID3v1, which has fields in place of names.
    void readFields(const TagLib::Tag *tag) {
        if (!tag) return;
        addText("TITLE", tag->title());
        addText("ARTIST", tag->artist());
        addText("ALBUM", tag->album());
        addText("GENRE", tag->genre());
        addNumber("DATE", tag->year());
        addNumber("TRACKNUMBER", tag->track());
        endTag();
    }

    void addPictures(const TagLib::List<TagLib::FLAC::Picture *> &pictures) {
        for (const auto *picture : pictures) addPicture(picture->type(), picture->data());
    }

    /// Taggers leave empty pictures behind, and links to pictures.
    void addPicture(int type, const TagLib::ByteVector &bytes) {
        bool isPicture = false;
        for (const char *mark : {"\xFF\xD8", "\x89PNG", "GIF8", "BM", "RIFF"}) isPicture |= bytes.startsWith(mark);
        if (!isPicture || bytes.size() < pictureHeadBytes) return;
        (type == frontCover || type == untyped ? hasFrontCover : hasOtherPicture) = true;
    }

    /// TagLib's own conversion costs several allocations, which ASCII does not need.
    static std::string utf8(const String &text) {
        const wchar_t *start = text.toCWString(), *end = start + text.size();
        const bool isASCII = std::all_of(start, end, [](wchar_t letter) { return letter < 0x80; });
        return isASCII ? std::string(start, end) : text.to8Bit(true);
    }

private:
    /// Room for a cue sheet and lyrics.
    static constexpr size_t mostBytes = 256 << 10;
    /// ID3's types of picture, which FLAC and ASF share. Many taggers leave a front cover untyped.
    static constexpr int untyped = 0, frontCover = 3, backCover = 4;

    void addTexts(std::string_view name, const TagLib::StringList &values) {
        for (const String &value : values) addText(name, value);
    }

    void addNumber(const std::string &name, long number) {
        if (number > 0) add(name, std::to_string(number));
    }

    /// The first field of such a frame is its name.
    void addUserText(const TagLib::StringList &fields) {
        const std::string name = utf8(fields.front());
        for (auto value = std::next(fields.begin()); value != fields.end(); ++value) addText(name, *value);
    }
};
