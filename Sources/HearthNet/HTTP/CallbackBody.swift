import CMicroHTTPD

/// A response body that libmicrohttpd asks for piece by piece.
protocol CallbackBody: AnyObject, Sendable {
    /// Nil if it is not known beforehand.
    var length: Int? { get }
    /// On the library's thread. Returns how many bytes it wrote, 0 after suspending the connection, or an ending.
    func drain(into buffer: UnsafeMutableRawBufferPointer) -> Int
}

private final class Box<Contents> {
    let contents: Contents

    init(_ contents: Contents) { self.contents = contents }
}

private func release(_ box: UnsafeMutableRawPointer?) {
    if let box { Unmanaged<AnyObject>.fromOpaque(box).release() }
}

extension CallbackBody {
    static var endOfStream: Int { -1 }
    static var endWithError: Int { -2 }

    func makeNative() -> OpaquePointer? { nativeResponse(reading: self) }
}

private func nativeResponse(reading body: any CallbackBody) -> OpaquePointer? {
    MHD_create_response_from_callback(
        body.length.map(UInt64.init(clamping:)) ?? .max, 32 << 10,
        { box, _, buffer, size in
            guard let box else { return StreamedBody.endWithError }
            let body = Unmanaged<Box<any CallbackBody>>.fromOpaque(box).takeUnretainedValue().contents
            return body.drain(into: UnsafeMutableRawBufferPointer(start: buffer, count: size))
        }, Unmanaged.passRetained(Box(body)).toOpaque(), { release($0) })
}

/// A response that sends `bytes` without a copy. An array's storage stays where it is while it is held and unchanged.
func nativeResponse(lending bytes: [UInt8]) -> OpaquePointer? {
    bytes.withUnsafeBytes { buffer in
        MHD_create_response_from_buffer_with_free_callback_cls(
            buffer.count, UnsafeMutableRawPointer(mutating: buffer.baseAddress), { release($0) },
            Unmanaged.passRetained(Box(bytes)).toOpaque())
    }
}
