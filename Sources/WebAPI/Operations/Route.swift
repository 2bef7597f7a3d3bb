import HearthBase
import HearthNet
import HomeKitHosting
import Hub
import HubCore
import HubLive
import MediaModel

/// Where an operation is found under `/api/v1`, and who may use it.
package struct Route: Sendable {
    package enum Access: Sendable {
        case open
        case paired
        /// Also for a token that can do one thing alone.
        case shortcut
        /// Only through the Unix socket, since it names paths on this machine or lets others in.
        case commandLine
    }

    package static let root = "/api/v1"
    /// Room for every place in a queue.
    static let placesBytes = 1 << 20

    package let method: String
    /// Such as `/devices/{device}/keys`.
    package let path: String
    package let summary: String
    package let access: Access
    /// The largest body that it takes over HTTP.
    let bodyLimit: Int
    /// The type of a body that it takes as it is, in place of JSON.
    var bodyType: String?
    /// The status of its usual answer.
    var status = 200
    private let segments: [Substring]

    /// - Parameter line: The method and the path, such as `POST /devices/{device}/keys`.
    init(_ line: String, summary: String, access: Access, bodyLimit: Int = Limits.requestBodyBytes) {
        self.bodyLimit = bodyLimit
        let (method, path) = line.split(once: " ") ?? ("GET", line[...])
        self.method = String(method)
        self.path = String(path)
        self.summary = summary
        self.access = access
        segments = (Self.root + path).split(separator: "/")
    }

    /// How the command line names it.
    var key: String { "\(method) \(path)" }

    var parameterNames: [String] { segments.filter { $0.first == "{" }.map { String($0.dropFirst().dropLast()) } }

    /// The path's parameters, if a request's path has this shape.
    func parameters(in actual: [String]) -> [String: String]? {
        guard actual.count == segments.count, zip(segments, actual).allSatisfy({ $0.first == "{" || $0 == $1 }) else {
            return nil
        }
        return Dictionary(zip(parameterNames, zip(segments, actual).filter { $0.0.first == "{" }.map(\.1))) { $1 }
    }
}

/// Who is asking, and of which hub.
package struct Call: Sendable {
    package enum Caller: Sendable {
        /// `open` has the command line open files with its own rights, at most `SocketStream.filesPerWrite` at a time.
        case commandLine(open: @Sendable ([String]) async throws -> [OpenFile])
        /// `token` is the id of the paired token, and nil on an open route.
        case web(HTTPRequest, token: String?)
    }

    package let hub: Hub
    package let caller: Caller
    let pairing: Pairing
    let securePort: SecurePort
    let homeKit: HomeKitHost
    let restart: Promise<Void>

    /// The HTTP request, or nil for the command line.
    package var request: HTTPRequest? { if case .web(let request, _) = caller { request } else { nil } }

    /// The id of the paired token that asks.
    var token: String? { if case .web(_, let token) = caller { token } else { nil } }

    /// The hub's address, as another device in the caller's home would reach it.
    var hubAddress: IPv4Address? {
        request?.local.address.isLoopback == false ? request?.local.address : hub.core.network.lan.first?.address
    }

    /// The paired browser or script that asks, for work that outlives its request.
    func browser() throws -> PairedBrowser {
        // Subscribed first, so that no revocation can fall between.
        let revocations = pairing.revocations.subscribe()
        guard let request, let paired = try pairing.tokens(current: token).first(where: \.isCurrent) else {
            throw Failure(.unpaired, "This browser or script is not paired.")
        }
        return PairedBrowser(token: paired.id, name: paired.name, request: request) {
            _ = await revocations.contains(paired.id)
        }
    }

    /// What the caller may name. A browser on the hub's own machine is still a browser.
    var provenance: Provenance { request == nil ? .commandLine : .network }

    /// Files that the command line named. They are its to read, whatever user the hub runs as; a browser is refused.
    package func files(at paths: [String]) async throws -> [LocalFile] {
        guard case .commandLine(let open) = caller else { throw Failure.mayNotNameFiles }
        var files: [LocalFile] = []
        for start in stride(from: 0, to: paths.count, by: SocketStream.filesPerWrite) {
            let batch = Array(paths[start...].prefix(SocketStream.filesPerWrite))
            files += await Array(zip(batch, try await open(batch))).concurrentMap {
                await LocalFile(path: $0, openedByCaller: $1)
            }
        }
        return files
    }
}

/// The input or output of an operation that has none.
package struct Nothing: Codable, Sendable {
    package init() {}
}

/// The input of an operation that needs only a device. In a path, `default` stands for the default device.
package struct OnDevice: Codable, Sendable {
    package var device: String?

    package init(_ device: String?) { self.device = device }
}
