#pragma once
#include <iconv.h>
#include <taglib/id3v1tag.h>
#include <taglib/id3v2tag.h>
#include <taglib/infotag.h>

#include <cstring>
#include <string>
#include <string_view>

/// Reads the text that ID3 calls Latin-1, and that taggers wrote in their system's code page.
class LegacyText {
public:
    /// Sets the code page for the tags that this thread reads next.
    static void use(const char *encoding) {
        [[maybe_unused]] static const bool isInstalled = install();
        Converter &current = converter();
        if (current.encoding == encoding) return;
        current.close();
        current.encoding = encoding;
        current.handle = iconv_open("UTF-8//IGNORE", encoding);
    }

    /// ID3v1 cuts text at 30 bytes, and a character that it has cut in two is left out.
    static std::string utf8(std::string_view bytes) {
        const iconv_t handle = converter().handle;
        if (handle == none()) return {};
        std::string text(4 * bytes.size(), '\0');
        char *input = const_cast<char *>(bytes.data()), *output = text.data();
        size_t unread = bytes.size(), room = text.size();
        iconv(handle, &input, &unread, &output, &room);
        // Some code pages hold a letter back in case an accent follows.
        iconv(handle, nullptr, nullptr, &output, &room);
        return text.c_str();
    }

private:
    struct Converter {
        std::string encoding;
        iconv_t handle = none();

        ~Converter() { close(); }
        void close() {
            if (handle != none()) iconv_close(handle);
        }
    };

    struct Version1 : TagLib::ID3v1::StringHandler {
        TagLib::String parse(const TagLib::ByteVector &bytes) const override { return decode(bytes); }
    };

    struct Version2 : TagLib::ID3v2::Latin1StringHandler {
        TagLib::String parse(const TagLib::ByteVector &bytes) const override { return decode(bytes); }
    };

    /// RIFF names no encoding. Windows writes its code page there, and other systems UTF-8.
    struct Info : TagLib::RIFF::Info::StringHandler {
        TagLib::String parse(const TagLib::ByteVector &bytes) const override {
            const std::string text(bytes.data(), strnlen(bytes.data(), bytes.size()));
            const TagLib::String unicode(text, TagLib::String::UTF8);
            return unicode.to8Bit(true) == text ? unicode : decode(bytes);
        }
    };

    static iconv_t none() { return reinterpret_cast<iconv_t>(-1); }

    static Converter &converter() {
        static thread_local Converter current;
        return current;
    }

    static bool install() {
        TagLib::ID3v1::Tag::setStringHandler(new Version1);
        TagLib::ID3v2::Tag::setLatin1StringHandler(new Version2);
        TagLib::RIFF::Info::Tag::setStringHandler(new Info);
        return true;
    }

    static TagLib::String decode(const TagLib::ByteVector &bytes) {
        return TagLib::String(utf8({bytes.data(), bytes.size()}), TagLib::String::UTF8);
    }
};
