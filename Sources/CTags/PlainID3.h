#pragma once
#include <string_view>

#include "LegacyText.h"
#include "Properties.h"
#include "ReadOnlyStream.h"

/// Lists an ID3v2.3 or 2.4 tag that uses none of the format's options, as nearly all are. It passes over the covers,
/// and makes no object for each frame. Any other tag is left to TagLib.
class PlainID3 {
public:
    PlainID3(ReadOnlyStream &stream, Properties &properties) : stream(stream), properties(properties) {}

    /// Returns where the tag ends. It is 0 if there is no such tag, and then nothing is listed.
    long read() {
        const TagLib::ByteVector header = stream.bytes(0, headerBytes);
        if (header.size() < headerBytes || !header.startsWith("ID3") || header[5] != 0) return 0;
        const int version = header[3];
        const long end = headerBytes + sevenBitNumber(header.toUInt(6U));
        if (version < 3 || version > 4 || end < headerBytes || end > stream.length()) return 0;
        if (readFrames(version, end)) {
            properties.endTag();
            return end;
        }
        properties.clear();
        return 0;
    }

private:
    enum Encoding { latin1, utf16WithMark, utf16BigEndian, utf8 };
    static constexpr long headerBytes = 10, longestDescription = 512;

    ReadOnlyStream &stream;
    Properties &properties;

    /// -1 if a byte has its top bit set.
    static long sevenBitNumber(unsigned bits) {
        if (bits & 0x80808080) return -1;
        return (bits & 0x7F) | (bits >> 1 & 0x7F << 7) | (bits >> 2 & 0x7F << 14) | (bits >> 3 & 0x7F << 21);
    }

    bool readFrames(int version, long end) {
        for (long place = headerBytes; place + headerBytes <= end;) {
            const TagLib::ByteVector header = stream.bytes(place, headerBytes);
            if (header.size() < headerBytes) return false;
            if (header[0] == 0) break; // Padding
            const std::string_view name(header.data(), 4);
            const long size = version == 3 ? header.toUInt(4U) : sevenBitNumber(header.toUInt(4U));
            const bool isName =
                name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") == std::string_view::npos;
            place += headerBytes;
            if (!isName || header[9] != 0 || size < 1 || place + size > end || !readFrame(name, place, size))
                return false;
            place += size;
        }
        return true;
    }

    bool readFrame(std::string_view name, long start, long size) {
        if (name != "APIC" && name != "UFID" && name[0] != 'T') return true;
        const TagLib::ByteVector block =
            stream.bytes(start, name == "APIC" ? std::min(size, longestDescription) : size);
        std::string_view rest(block.data(), block.size());
        if (name == "UFID") {
            const std::string owner(take(rest, latin1));
            properties.add("UFID:" + owner, rest);
            return true;
        }
        // TagLib joins a day to its year.
        if (rest.empty() || static_cast<unsigned char>(rest[0]) > utf8 || name == "TDAT") return false;
        const auto encoding = static_cast<Encoding>(rest[0]);
        rest.remove_prefix(1);
        return name == "APIC" ? readPicture(rest, encoding, size > longestDescription)
                              : readTexts(name, rest, encoding);
    }

    bool readPicture(std::string_view rest, Encoding encoding, bool isCut) {
        take(rest, latin1); // Its MIME type
        if (rest.empty()) return false;
        const int type = rest[0];
        rest.remove_prefix(1);
        take(rest, encoding); // Its description
        properties.addPicture(type, TagLib::ByteVector(rest.data(), static_cast<unsigned>(rest.size())));
        return !isCut || rest.size() >= Properties::pictureHeadBytes;
    }

    bool readTexts(std::string_view frame, std::string_view rest, Encoding encoding) {
        std::string name(frame), text;
        for (bool isName = frame == "TXXX"; !rest.empty(); isName = false) {
            const std::string_view field = take(rest, encoding);
            if (encoding == utf8) text = field;
            else if (encoding == latin1) text = LegacyText::utf8(field);
            else if (!readUTF16(field, encoding, text)) return false;
            // TagLib takes "(17)Rock" apart.
            if (frame == "TCON" && text[0] == '(') return false;
            if (isName) name = text;
            else properties.add(name, text);
        }
        return true;
    }

    static bool readUTF16(std::string_view field, Encoding encoding, std::string &text) {
        const bool hasMark = field.substr(0, 2) == "\xFF\xFE" || field.substr(0, 2) == "\xFE\xFF";
        if (!field.empty() && hasMark != (encoding == utf16WithMark)) return false;
        const TagLib::ByteVector bytes(field.data(), static_cast<unsigned>(field.size()));
        text = Properties::utf8(TagLib::String(bytes, hasMark ? TagLib::String::UTF16 : TagLib::String::UTF16BE));
        return true;
    }

    /// Takes a text and the zero that ends it.
    static std::string_view take(std::string_view &rest, Encoding encoding) {
        const std::string_view zero("\0\0", encoding == latin1 || encoding == utf8 ? 1 : 2);
        size_t length = 0;
        while (length < rest.size() && rest.substr(length, zero.size()) != zero) length += zero.size();
        const std::string_view text = rest.substr(0, length);
        rest.remove_prefix(std::min(rest.size(), length + zero.size()));
        return text;
    }
};
