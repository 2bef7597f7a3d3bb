import Glibc

extension String {
    /// Whether it names an encoding in which ASCII stands for itself, as in every code page.
    var isEncodingWithASCII: Bool { String(Array("Az 09.".utf8), encoding: self) == "Az 09." }

    /// Nil unless iconv knows the encoding, and the bytes are valid in it.
    package init?(_ bytes: [UInt8], encoding: String) {
        guard let converter = iconv_open("UTF-8", encoding), Int(bitPattern: converter) != -1 else { return nil }
        defer { iconv_close(converter) }
        var input = bytes.map(CChar.init(bitPattern:))
        var output = [CChar](repeating: 0, count: 4 * bytes.count + 1)
        let isWhole = input.withUnsafeMutableBufferPointer { input in
            output.withUnsafeMutableBufferPointer { output in
                var (source, unread, target, room) = (input.baseAddress, input.count, output.baseAddress, output.count)
                return iconv(converter, &source, &unread, &target, &room) != -1
                    && iconv(converter, nil, nil, &target, &room) != -1
            }
        }
        guard isWhole else { return nil }
        self.init(decoding: output.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self)
    }
}
