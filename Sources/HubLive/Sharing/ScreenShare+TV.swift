import HearthNet
import MediaEngine

/// The screen as a DLNA renderer is told of it.
enum LiveScreen {
    static let mimeType = "video/mpeg"
    /// No seeking; the sender sets the pace, and the stream grows at both ends.
    static let features = "DLNA.ORG_OP=00;DLNA.ORG_CI=0;DLNA.ORG_FLAGS=8D700000000000000000000000000000"
}

extension ScreenShare {
    /// Approves a TV that the owner named, and returns the URL of its stream.
    ///
    /// Anyone in the home can ask a renderer what it plays, so the URL works only from the TV's own address.
    package func invite(_ tv: DeviceSummary, pagePort: UInt16) throws -> String {
        guard let address = IPv4Address(tv.address) else {
            throw Failure(.unsupported, "\(tv.name) cannot show a screen.")
        }
        let key = GuestList.Key(address: address, secret: [UInt8].random(count: 12).hex + ".ts")
        try audience.update { try $0.ask(key, name: tv.name, code: nil, transport: .dlna, isInvited: true, now: .now) }
        return "http://\(try address.localAddress()):\(pagePort)/live/\(key.secret)"
    }

    /// The live stream for an invited TV.
    package func liveStream(named name: String, to address: IPv4Address) throws -> HTTPResponse {
        let key = GuestList.Key(address: address, secret: name)
        guard let viewer = try? audience.update({ try $0.check(key, now: .now) }), viewer.transport == .dlna,
            viewer.state != .refused
        else { throw Failure(.forbidden, "This stream is only for the TV that the screen's owner chose.") }
        let headers: HTTPHeaders = [
            "Content-Type": LiveScreen.mimeType, "Connection": "close", "Cache-Control": "no-store",
            "Accept-Ranges": "none",
            "transferMode.dlna.org": "Streaming", "contentFeatures.dlna.org": LiveScreen.features,
        ]
        return HTTPResponse(
            headers: headers,
            body: .stream { [self] write in
                let stream = try await offload { [hasSound] in try TransportStream(hasSound: hasSound) }
                let seat = try takeSeat(for: key)
                defer { release(seat, of: key) }
                try await withoutActuallyEscaping(write) { write in
                    try await feed(stream, of: key, in: seat) { _ in
                        for await bytes in stream.bytes { try await write(bytes) }
                    }
                }
            })
    }
}
