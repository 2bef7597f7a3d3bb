import FoundationEssentials
import HearthBase
import HearthNet
import Hub
import HubCore
import TestSupport
import Testing

@testable import WebAPI

@Suite struct PairingTests {
    @Test(arguments: [(599.0, true), (602, false), (-3600, false)])
    func anInvitationExpires(elapsed: Double, isValid: Bool) throws {
        let folder = try TemporaryFolder()
        var options = Hub.Options()
        options.core.folders = Folders(root: folder.path)
        let core = try Hub(options).core
        let start = Date()
        let code = try Pairing(core, now: { start }).invite(at: nil).code
        let later = try Pairing(core, now: { start + elapsed })
        let issued = try? later.redeem(code, name: "Phone", from: .loopback)
        #expect((issued.flatMap { later.identify($0.token) } != nil) == isValid)
    }

    @Test func tokensAreLimited() throws {
        let folder = try TemporaryFolder()
        var options = Hub.Options()
        options.core.folders = Folders(root: folder.path)
        let pairing = try Pairing(Hub(options).core)
        for number in 1...1_000 { _ = try pairing.issueToken(named: "Script \(number)") }
        #expect(#expect(throws: Failure.self) { try pairing.issueToken(named: "More") }?.kind == .limit)
        _ = try pairing.revoke("Script 1")
        #expect(pairing.identify(try pairing.issueToken(named: "More").token) != nil)
    }

    @Test(arguments: [
        (ShortcutAction(action: .key, device: "d", value: "up"), #"{"action":"key","device":"d","value":"up"}"#),
        (ShortcutAction(action: .app, device: "d", value: "12"), #"{"action":"app","device":"d","value":"12"}"#),
        (
            ShortcutAction(action: .favourite, device: "d", value: "1"),
            #"{"action":"favourite","device":"d","value":"1"}"#
        ),
        (ShortcutAction(action: .pauseAll), #"{"action":"pause-all"}"#),
    ])
    func aShortcutsSavedFormIsFrozen(action: ShortcutAction, text: String) throws {
        #expect(try JSON.text(action) == text && JSON.decode(from: text.utf8) == action)
    }

    @Test func guessesAreLimitedByAddressAndInAll() {
        var limiter = GuessLimiter()
        func guess(from host: UInt32, at seconds: Int = 0) -> Bool {
            guard (try? limiter.check(IPv4Address(bits: host), at: .seconds(seconds))) != nil else { return false }
            limiter.missed(by: IPv4Address(bits: host), at: .seconds(seconds))
            return true
        }
        let allowed = [(0..<10).count { _ in guess(from: 1) }, (2..<100).count { guess(from: $0) }]
        #expect(allowed == [5, 25])
        #expect([guess(from: 200, at: 59), guess(from: 1, at: 60)] == [false, true])
    }
}
