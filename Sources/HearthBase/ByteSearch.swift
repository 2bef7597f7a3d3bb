import Glibc

extension UnsafeRawBufferPointer {
    /// Where the first `marker` ends. Swift's own search takes 0.1 s for a megabyte.
    package func offset(after marker: String) -> Int? {
        guard let base = baseAddress else { return nil }
        let length = marker.utf8.count
        var start = 0
        while let found = memchr(base + start, Int32(marker.utf8.first ?? 0), count - start) {
            start = UnsafeRawPointer(found) - base
            if count - start >= length, memcmp(found, marker, length) == 0 { return start + length }
            start += 1
        }
        return nil
    }
}
