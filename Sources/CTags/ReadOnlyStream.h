#pragma once
#include <taglib/tiostream.h>
#include <unistd.h>

#include <algorithm>

/// A file as TagLib sees it. TagLib's own stream opens media for writing, and seeks and reads a few bytes at a time;
/// this one cannot write, and serves most files with a few system calls.
class ReadOnlyStream : public TagLib::IOStream {
public:
    ReadOnlyStream(int descriptor, long size) : descriptor(descriptor), size(size) {}

    TagLib::ByteVector readBlock(unsigned long wanted) override {
        if (position < 0 || position >= size) return {};
        long count = std::min<unsigned long>({wanted, static_cast<unsigned long>(size - position), largestBlock});
        TagLib::ByteVector block = count > static_cast<long>(sizeof window) ? readDirectly(count) : readByWindow(count);
        position += block.size();
        return block;
    }

    void seek(long offset, Position from) override {
        position = offset + (from == Beginning ? 0 : from == Current ? position : size);
    }

    long tell() const override { return position; }
    long length() override { return size; }
    TagLib::FileName name() const override { return ""; }
    bool isOpen() const override { return true; }
    bool readOnly() const override { return true; }
    void writeBlock(const TagLib::ByteVector &) override {}
    void insert(const TagLib::ByteVector &, unsigned long, unsigned long) override {}
    void removeBlock(unsigned long, unsigned long) override {}
    void truncate(long) override {}

private:
    static constexpr unsigned long largestBlock = 64 << 20;
    const int descriptor;
    const long size;
    long position = 0, windowStart = 0, windowSize = 0;
    char window[4096];

    TagLib::ByteVector readDirectly(long count) {
        TagLib::ByteVector block(static_cast<unsigned>(count));
        return block.resize(std::max(0L, pread(descriptor, block.data(), count, position)));
    }

    TagLib::ByteVector readByWindow(long count) {
        if (position < windowStart || position + count > windowStart + windowSize) {
            // Near the end, TagLib searches backwards.
            windowStart = std::max(0L, std::min(position, size - static_cast<long>(sizeof window)));
            windowSize = std::max(0L, pread(descriptor, window, sizeof window, windowStart));
        }
        long available = std::min(count, windowStart + windowSize - position);
        if (available <= 0) return {};
        return TagLib::ByteVector(window + (position - windowStart), static_cast<unsigned>(available));
    }
};
