import HearthBase
import HearthNet
import HubCore
import Synchronization

/// The port on which the app and the API are served by HTTPS, under a certificate that stays valid for the hub's
/// names and addresses.
package final class SecurePort: Sendable {
    /// How far it lies above the web app's, unless it is chosen. So a second hub on a machine needs no third option.
    package static let offset: UInt16 = 23

    let authority: HomeAuthority
    private let network: Network
    private let opened = Mutex<UInt16?>(nil)

    init(_ core: Core) {
        authority = HomeAuthority(stateFolder: core.options.folders.state)
        network = core.network
    }

    /// Nil while it is not served.
    var number: UInt16? { opened.withLock { $0 } }

    /// Serves until cancelled, and starts afresh whenever it needs a new certificate.
    func run(on port: UInt16, serve: @escaping @Sendable (HTTPServer) async throws -> Void) async throws {
        defer { opened.withLock { $0 = nil } }
        while !Task.isCancelled {
            let certificate = try await authority.certificate(for: hosts)
            let server = try open(port, with: certificate)
            opened.withLock { $0 = port }
            try await race({ try await serve(server) }, { await self.untilOutdated(certificate) })
        }
    }

    private func open(_ port: UInt16, with certificate: Certificate) throws -> HTTPServer {
        do { return try HTTPServer(port: port, network: network, certificate: certificate) } catch let failure
            as Failure
        {
            throw Failure(failure.kind, failure.message, hint: "Choose another port with `serve --https-port`.")
        }
    }

    /// The clock may be set at any time, so the dates are looked at each minute.
    private func untilOutdated(_ certificate: Certificate) async {
        repeat {
            await network.laterChanges().waitForNext(atMost: .seconds(60))
        } while !Task.isCancelled && authority.fits(certificate, hosts: hosts)
    }

    /// A single name or address outside the authority's limits would spoil the certificate for all the others.
    private var hosts: [String] {
        // Further hubs in the home become hearthcast-2.local and so on.
        let announced = [Core.localName] + (2...9).map { "\(Core.localName)-\($0)" }
        let machine = Core.hostName.lowercased().prefix { $0 != "." }
        let isLabel =
            machine.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "-") }
            && (1...63).contains(machine.count)
        let addresses = network.lan.map(\.address).filter(\.isPrivate) + [.loopback]
        return (announced + (isLabel ? [String(machine)] : [])).map { $0 + ".local" } + addresses.map(\.description)
    }
}
