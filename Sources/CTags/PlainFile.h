#pragma once
#include <taglib/apefooter.h>
#include <taglib/id3v1tag.h>
#include <taglib/tfile.h>

#include "Properties.h"

/// Finds what TagLib passes over: the tags of formats whose sound it does not know, and AIFF's own text.
class PlainFile : public TagLib::File {
public:
    explicit PlainFile(TagLib::IOStream *stream) : File(stream) {}

    /// ID3v2 at the start or where DSF and DFF keep it, and then APE and ID3v1 at the end.
    void readTags(Properties &properties) {
        if (const long start = findID3v2(); start >= 0 && bytes(start, 3) == "ID3") {
            const TagLib::ID3v2::Tag tag(this, start);
            properties.read(&tag);
        }
        const bool hasVersion1 = bytes(length() - 128, 3) == "TAG";
        const long footer = length() - (hasVersion1 ? 128 : 0) - TagLib::APE::Footer::size();
        if (bytes(footer, 8) == "APETAGEX") {
            const TagLib::APE::Tag tag(this, footer);
            properties.read(&tag);
        }
        if (!hasVersion1) return;
        const TagLib::ID3v1::Tag tag(this, length() - 128);
        properties.readFields(&tag);
    }

    void readAIFFText(Properties &properties) {
        for (const char *name : {"NAME", "AUTH"}) {
            const auto [start, size] = findChunk(name, 12, 4);
            if (start >= 0)
                properties.addText(name, TagLib::String(bytes(start, std::min(size, 2000L)), TagLib::String::UTF8));
        }
        properties.endTag();
    }

    TagLib::Tag *tag() const override { return nullptr; }
    TagLib::AudioProperties *audioProperties() const override { return nullptr; }
    bool save() override { return false; }

private:
    static constexpr int mostChunks = 64;

    TagLib::ByteVector bytes(long offset, long count) {
        seek(offset);
        return readBlock(count);
    }

    long findID3v2() {
        const TagLib::ByteVector head = bytes(0, 28);
        if (head.size() < 28) return -1;
        if (head.startsWith("DSD ")) return head.toLongLong(20, false);
        return head.startsWith("FRM8") ? findChunk("ID3 ", 16, 8).first : 0;
    }

    /// The start and size of a chunk in an IFF file whose sizes have `width` bytes. The start is -1 if there is none.
    std::pair<long, long> findChunk(const char *name, long offset, unsigned width) {
        for (int count = 0; count < mostChunks; count++) {
            const TagLib::ByteVector header = bytes(offset, 4 + width);
            if (header.size() < 4 + width) break;
            const long size = width == 4 ? header.toUInt(4U) : header.toLongLong(4U);
            if (size < 0 || size > length()) break;
            offset += header.size();
            if (header.startsWith(name)) return {offset, size};
            offset += size + size % 2;
        }
        return {-1, 0};
    }
};
