#pragma once
#include <taglib/taglib.h>
#include <taglib/tiostream.h>
#include <unistd.h>

#include <algorithm>

/// A file as TagLib sees it. TagLib's own stream opens media for writing, and seeks and reads a few bytes at a time;
/// this one cannot write, and serves most files with a few system calls.
class ReadOnlyStream : public TagLib::IOStream {
#if TAGLIB_MAJOR_VERSION >= 2
    using WriteOffset = TagLib::offset_t;
#else
    using WriteOffset = unsigned long;
#endif

public:
    ReadOnlyStream(int descriptor, long size) : descriptor(descriptor), size(size) {}

    TagLib::ByteVector readBlock(unsigned long wanted) override {
        if (position < origin || position >= size) return {};
        long count = std::min<unsigned long>({wanted, static_cast<unsigned long>(size - position), largestBlock});
        TagLib::ByteVector block = count > windowBytes ? readDirectly(count) : readByWindow(count);
        position += block.size();
        return block;
    }

    TagLib::ByteVector bytes(long offset, long count) {
        position = origin + offset;
        return readBlock(count);
    }

    /// From now on the file seems to begin there.
    void hideUpTo(long offset) { position = origin = offset; }

    void seek(long offset, Position from) override {
        position = offset + (from == Beginning ? origin : from == Current ? position : size);
    }

    long tell() const override { return position - origin; }
    long length() override { return size - origin; }
    TagLib::FileName name() const override { return ""; }
    bool isOpen() const override { return true; }
    bool readOnly() const override { return true; }
    void writeBlock(const TagLib::ByteVector &) override {}
    void insert(const TagLib::ByteVector &, WriteOffset, unsigned long) override {}
    void removeBlock(WriteOffset, unsigned long) override {}
    void truncate(long) override {}

private:
    static constexpr unsigned long largestBlock = 64 << 20;
    const int descriptor;
    const long size;
    long origin = 0, position = 0;

    /// Tags lie at both ends of a file, and TagLib goes back and forth between them.
    static constexpr long windowBytes = 4096;
    struct Window {
        long start = 0, size = 0;
        char bytes[windowBytes];
    } windows[3];
    int oldest = 0;

    TagLib::ByteVector readDirectly(long count) {
        TagLib::ByteVector block(static_cast<unsigned>(count));
        return block.resize(std::max(0L, pread(descriptor, block.data(), count, position)));
    }

    TagLib::ByteVector readByWindow(long count) {
        const Window &window = windowFor(count);
        long available = std::min(count, window.start + window.size - position);
        if (available <= 0) return {};
        return TagLib::ByteVector(window.bytes + (position - window.start), static_cast<unsigned>(available));
    }

    const Window &windowFor(long count) {
        for (const Window &window : windows) {
            if (position >= window.start && position + count <= window.start + window.size) return window;
        }
        Window &window = windows[oldest];
        oldest = (oldest + 1) % static_cast<int>(std::size(windows));
        // Near the end, TagLib searches backwards.
        window.start = std::max(0L, std::min(position, size - windowBytes));
        window.size = std::max(0L, pread(descriptor, window.bytes, windowBytes, window.start));
        return window;
    }
};
