import HearthBase
import HearthNet
import HubCore
import WebAPI

extension Command {
    static let doctor = Command("doctor", summary: "Explain why nothing is found or heard", examples: ["doctor"]) {
        invocation in
        Log.note("Looking at the network and this machine…")
        var findings = try await invocation.call(API.diagnose, Nothing())
        findings += try await invocation.hasHub() ? [Finding("ports", .ok, "A hub is running.")] : ports()
        let rows = findings.flatMap {
            [[$0.verdict.rawValue, $0.topic, $0.message]] + ($0.advice.map { [["", "", $0]] } ?? [])
        }
        try invocation.show(findings, or: table(rows))
        let count = findings.count { $0.verdict == .problem }
        guard count == 0 else {
            throw Failure(.system, count == 1 ? "1 problem was found." : "\(count) problems were found.")
        }
    }

    private static func ports() -> [Finding] {
        [(WebServer.usualPort, "--port"), (MediaPort.usual, "--upnp-port")].map { port, option in
            // The failure is the finding.
            (try? SocketListener.checkFree(port: port)) != nil
                ? Finding("ports", .ok, "TCP port \(port) is free.")
                : Finding(
                    "ports", .problem, "Another program has TCP port \(port).",
                    advice: "Stop it, or give `serve` another \(option).")
        }
    }
}
