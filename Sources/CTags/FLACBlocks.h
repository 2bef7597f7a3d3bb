#pragma once
#include <taglib/xiphcomment.h>

#include "CTags.h"
#include "Properties.h"
#include "ReadOnlyStream.h"

/// Walks the blocks at the start of a FLAC file (RFC 9639, section 8). TagLib would read each cover whole, which is
/// most of a scan's reading, and does not tell of the block of tracks.
class FLACBlocks {
public:
    FLACBlocks(ReadOnlyStream &stream, Properties &properties, ctags_audio &audio)
        : stream(stream), properties(properties), audio(audio) {}

    /// `offset` is where the mark "fLaC" should be.
    void read(long offset) {
        if (!stream.bytes(offset, 4).startsWith("fLaC")) return;
        offset += 4;
        for (int count = 0, isLast = false; !isLast && count < mostBlocks; count++) {
            const TagLib::ByteVector header = stream.bytes(offset, 4);
            const long size = header.toUInt() & 0xFFFFFF;
            // What was cut short is left for ffmpeg to judge.
            if (header.size() < 4 || offset + 4 + size > stream.length()) return void(audio.sample_rate = 0);
            readBlock(header[0] & 0x7F, offset + 4, size);
            isLast = header[0] & 0x80;
            offset += 4 + size;
        }
        if (audio.sample_rate == 0 || audio.frames == 0) return;
        const double milliseconds = audio.frames * 1000.0 / audio.sample_rate;
        audio.milliseconds = static_cast<int>(std::min(milliseconds + 0.5, 2e9));
        audio.kilobits_per_second =
            static_cast<int>(std::min((stream.length() - offset) * 8 / milliseconds + 0.5, 2e6));
    }

private:
    enum Type { streamInfo = 0, comments = 4, cueSheet = 5, picture = 6 };
    static constexpr int mostBlocks = 256;

    ReadOnlyStream &stream;
    Properties &properties;
    ctags_audio &audio;

    void readBlock(int type, long start, long size) {
        if (type == streamInfo && size >= 18) {
            const unsigned long long bits = stream.bytes(start + 10, 8).toLongLong();
            audio.sample_rate = static_cast<int>(bits >> 44);
            audio.channels = static_cast<int>(bits >> 41 & 7) + 1;
            audio.bits_per_sample = static_cast<int>(bits >> 36 & 31) + 1;
            audio.frames = static_cast<long>(bits & 0xFFFFFFFFF);
        } else if (type == comments) {
            readComments(stream.bytes(start, size));
        } else if (type == cueSheet) {
            audio.cue_block_start = start;
            audio.cue_block_size = size;
        } else if (type == picture) {
            // Its MIME type and description come first, and then four numbers.
            long place = start + 4;
            for (int text = 0; text < 2; text++) place += 4L + stream.bytes(place, 4).toUInt();
            const long length = std::min<long>(stream.bytes(place + 16, 4).toUInt(), Properties::pictureHeadBytes);
            properties.addPicture(static_cast<int>(stream.bytes(start, 4).toUInt()), stream.bytes(place + 20, length));
        }
    }

    void readComments(const TagLib::ByteVector &block) {
        const std::string_view bytes(block.data(), block.size());
        bool hasPictures = false;
        // They follow the encoder's name and their number.
        for (size_t place = 8UL + block.toUInt(0U, false); place + 4 <= bytes.size();) {
            const std::string_view comment = bytes.substr(place + 4, block.toUInt(static_cast<unsigned>(place), false));
            place += 4 + comment.size();
            const size_t sign = comment.find('=');
            if (sign == std::string_view::npos) continue;
            // Some taggers put a picture here, as in Ogg.
            if (comment.substr(0, sign) != "METADATA_BLOCK_PICTURE")
                properties.add(comment.substr(0, sign), comment.substr(sign + 1));
            else hasPictures = true;
        }
        if (hasPictures) properties.addPictures(TagLib::Ogg::XiphComment(block).pictureList());
        properties.endTag();
    }
};
