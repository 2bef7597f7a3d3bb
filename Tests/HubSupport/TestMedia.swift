import HearthBase
import HearthNet
import MediaModel
import SimulatorSupport
import Synchronization
import TestSupport

/// Files to play, in a folder that goes with its owner.
package final class TestMedia: Sendable {
    package struct File: Sendable {
        package let title: String
        package let path: String
        /// What a simulated player keeps of it when it fetches it.
        package let head: [UInt8]
        /// Every sample of a song.
        package var level: Int16?
    }

    package static let artist = "<Cat> & Mouse"
    package static let sampleRate = 8_000
    /// What ffmpeg has made, by its arguments.
    private static let made = Mutex<[[String]: [UInt8]]>([:])

    package let folder: TemporaryFolder

    package init() throws { folder = try TemporaryFolder() }

    /// One steady level as WAV. That and its first bytes, which hold its tags, tell it from any other.
    package func song(_ title: String, seconds: Double = 100) throws -> File {
        func chunk(_ name: String, _ body: [UInt8]) -> [UInt8] {
            let size = (0..<4).map { UInt8(truncatingIfNeeded: body.count >> ($0 * 8)) }
            return Array(name.utf8) + size + body + (body.count.isMultiple(of: 2) ? [] : [0])
        }
        let tags = chunk("INAM", Array(title.utf8) + [0]) + chunk("IART", Array(Self.artist.utf8) + [0])
        let format = WaveHeader.bytes(sampleRate: Self.sampleRate, channels: 1, length: nil)[8..<36]
        let level = Int16(UInt16(bigEndianBytes: Digest.sha1(title.utf8).prefix(2)) >> 2) + 1
        let samples = [Int16](repeating: level, count: Int(seconds * Double(Self.sampleRate))).withUnsafeBytes(
            Array.init)
        let body = Array(format) + chunk("LIST", Array("INFO".utf8) + tags) + chunk("data", samples)
        var file = try write(title + ".wav", chunk("RIFF", body))
        file.level = level
        return file
    }

    package func songs(_ titles: String..., seconds: Double = 100) throws -> [File] {
        try titles.map { try song($0, seconds: seconds) }
    }

    /// A picture in the format that its name says.
    package func photo(_ name: String = "Beach.jpg") async throws -> File {
        try await encode(name, ["-f", "lavfi", "-i", "testsrc=size=64x48", "-frames", "1"])
    }

    package func film(hasSound: Bool) async throws -> File {
        let picture = ["-f", "lavfi", "-i", "color=size=64x48:rate=1"]
        let sound = hasSound ? ["-f", "lavfi", "-i", "anullsrc=r=8000:cl=mono"] : []
        return try await encode("Film.mp4", picture + sound + ["-t", "30", "-pix_fmt", "yuv420p"])
    }

    /// A tone in the format that its name says.
    package func tone(_ name: String, seconds: Int = 5, sampleRate: Int = 44_100) async throws -> File {
        try await encode(name, ["-f", "lavfi", "-i", "sine=duration=\(seconds):sample_rate=\(sampleRate)"])
    }

    /// Runs `body` while a server on the sealed network serves the files. `body` gets its URL, without a final slash.
    ///
    /// - Parameter intercept: May answer a request in place of a file.
    package func serve<Value>(
        intercept: @escaping @Sendable (HTTPRequest) throws -> HTTPResponse? = { _ in nil },
        during body: (String) async throws -> Value
    ) async throws -> Value {
        let address = try NetworkInterface.sealed.address
        let server = try HTTPServer(address: address, port: 0)
        let answer: HTTPServer.Handler = { [folder] request in
            if let early = try intercept(request) { return early }
            let path = folder.path + "/" + request.path.percentDecoded.fileName
            guard let type = MediaType(path: path) else { return .notFound }
            return HTTPResponse(file: try OpenFile(path: path), type: type.mimeType, for: request)
        }
        return try await running({ try await server.run(answer) }) {
            try await body("http://\(address):\(server.port)")
        }
    }

    private func encode(_ name: String, _ arguments: [String]) async throws -> File {
        let key = arguments + [name.fileExtension]
        if let bytes = Self.made.withLock({ $0[key] }) { return try write(name, bytes) }
        let path = folder.path + "/" + name
        _ = try await ChildProcess.run(["ffmpeg", "-y", "-v", "error"] + arguments + [path], timeout: .seconds(60))
        let file = try OpenFile(path: path)
        let bytes = try file.read(at: 0, count: file.size)
        Self.made.withLock { $0[key] = bytes }
        return try write(name, bytes)
    }

    private func write(_ name: String, _ bytes: [UInt8]) throws -> File {
        File(title: name.fileStem, path: try folder.write(name, bytes), head: Array(bytes.prefix(MediaReader.headSize)))
    }
}
