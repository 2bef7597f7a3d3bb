import FoundationEssentials
import HearthBase
import HearthNet
import Synchronization
import TestSupport
import Testing

@testable import WebAPI

@Suite struct HomeAuthorityTests {
    private final class Calendar: Sendable {
        let day = Mutex(21_000)

        func authority(in folder: String) -> HomeAuthority {
            HomeAuthority(stateFolder: folder) {
                Date(timeIntervalSince1970: Double(self.day.withLock { $0 }) * 86_400)
            }
        }
    }

    private let hosts = ["hearthcast.local", "192.168.1.2"]

    @Test func theHubsCertificateIsKeptUntilItNoLongerFits() async throws {
        let folder = try TemporaryFolder()
        let calendar = Calendar()
        let authority = calendar.authority(in: folder.path)
        let root = try await authority.certificate()
        var last = try await authority.certificate(for: hosts)
        let steps: [(day: Int, hosts: [String], isNew: Bool)] = [
            (21_000, ["192.168.1.2"], false), (21_330, hosts, false), (21_340, hosts, true),
            (21_340, ["hearthcast.local", "10.0.0.5"], true), (0, ["10.0.0.5"], false), (21_340, ["10.0.0.5"], false),
            (0, ["10.0.0.6"], true), (21_340, ["10.0.0.6"], true),
        ]
        for step in steps {
            calendar.day.withLock { $0 = step.day }
            #expect(authority.fits(last, hosts: step.hosts) != step.isNew)
            let next = try await calendar.authority(in: folder.path).certificate(for: step.hosts)
            #expect((next.der != last.der) == step.isNew)
            #expect(next.isSigned(by: root) && authority.fits(next, hosts: step.hosts))
            last = next
        }
    }

    @Test func aDamagedAuthorityIsLeftAsItIsAndADeletedOneIsReplacedWithTheHubsCertificate() async throws {
        let folder = try TemporaryFolder()
        let authority = Calendar().authority(in: folder.path)
        let first = try await authority.certificate(for: hosts)
        let path = folder.path + "/https/authority.pem"
        let damaged = Data(try await authority.certificate().pem)
        try damaged.write(to: URL(filePath: path))
        let failure = await #expect(throws: Failure.self) { try await authority.certificate(for: hosts) }
        #expect(failure?.message.contains(path) == true)
        #expect(FileManager.default.contents(atPath: path) == damaged)

        try FileManager.default.removeItem(atPath: path)
        let second = try await authority.certificate(for: hosts)
        let root = try await authority.certificate()
        #expect(second.isSigned(by: root) && !first.isSigned(by: root))
    }
}
