import CProbe
import Glibc
import HearthBase
import MediaModel

struct ProbeRequest: Codable, Sendable {
    let location: String
    /// For libavformat.
    let options: [String: String]
    let wantsTimeline: Bool

    /// Reads the media in this process.
    func answer() -> ProbeReply {
        do {
            let media = try OpenMedia(location, options: options)
            var survey = PacketSurvey(media)
            if wantsTimeline { survey.findTimeline() }
            var info = survey.info
            info.kind = info.video != nil ? .video : info.duration == nil ? .radio : .audio
            info.chapters = media.chapters.filter { (0..<1e7).contains($0.start) }.sorted { $0.start < $1.start }.map {
                Chapter(title: $0.title ?? "Chapter \($0.number)", start: $0.start)
            }
            return .found(
                ProbeReport(info: info, bitsPerSecond: media.bitsPerSecond, cover: media.cover?.stream)
            )
        } catch {
            return .failed(error)
        }
    }
}

enum ProbeReply: Codable, Sendable {
    case found(ProbeReport)
    case failed(Failure)
}

package struct ProbeReport: Codable, Sendable {
    package let info: MediaInfo
    package let bitsPerSecond: Int?
    /// The index of the stream that is its cover.
    package let cover: Int?
}

/// The child's side of probing: this same executable, started with a hidden argument. Each message is a line of JSON.
package enum ProbeProcess {
    private static let role = ChildRole(argument: "--probe")

    /// How to start a probe, or nil in a program, such as a test, that never called `runIfRequested`.
    static var command: [String]? { role.command }

    /// Call it first in `main`. In a probe it answers requests until its input ends, and does not return.
    package static func runIfRequested() {
        role.offer()
        guard role.isRequested else { return }
        // If the library is missing, the first request is told so.
        hc_probe_load()
        while let line = readLine() {
            // Ends a probe that is stuck in a file after its hub was killed.
            alarm(60)
            let reply = attempt("Probing") { try JSON.text(JSON.decode(ProbeRequest.self, from: line.utf8).answer()) }
            guard let reply, writeAll(reply + "\n", to: STDOUT_FILENO) else { break }
            alarm(0)
        }
        _exit(0)
    }
}
