#pragma once
#include <taglib/mpegfile.h>
#include <taglib/mpegheader.h>
#include <taglib/xingheader.h>

#include "CTags.h"

/// Whether frames at a few places differ in bit rate from the first. That spares most files a reading of them all.
inline bool variesInBitRate(TagLib::MPEG::File &file, long first, int rate) {
    constexpr int places = 6;
    for (int place = 1; place < places; place++) {
        long offset = file.nextFrameOffset(first + (file.length() - first) / places * place);
        if (offset >= 0 && TagLib::MPEG::Header(&file, offset, false).bitrate() != rate) return true;
    }
    return false;
}

/// Without a Xing header, TagLib takes the first frame's bit rate for that of the whole file. This counts the frames.
inline void measureIfVariable(TagLib::MPEG::File &file, ctags_audio &audio) {
    if (file.audioProperties()->xingHeader()) return;
    const long first = file.firstFrameOffset();
    if (first < 0 || !variesInBitRate(file, first, audio.kilobits_per_second)) return;
    double seconds = 0, bytes = 0;
    for (long offset = first; offset >= 0 && offset + 4 < file.length();) {
        const TagLib::MPEG::Header frame(&file, offset, false);
        if (!frame.isValid() || frame.frameLength() <= 0 || frame.sampleRate() != audio.sample_rate) {
            offset = file.nextFrameOffset(offset + 1);
            continue;
        }
        seconds += static_cast<double>(frame.samplesPerFrame()) / frame.sampleRate();
        bytes += frame.frameLength();
        offset += frame.frameLength();
    }
    if (seconds <= 0 || seconds > 2e6) return;
    audio.milliseconds = static_cast<int>(seconds * 1000);
    audio.kilobits_per_second = static_cast<int>(bytes * 8 / seconds / 1000);
}
