import HearthBase
import HearthNet
import Testing

@testable import Realtime

@Suite struct ICEAgentTests {
    private let ours = SessionDescription.Credentials(fingerprint: [1])
    private let theirs = SessionDescription.Credentials(fingerprint: [2])
    private let wired = Endpoint(.loopback, port: 1)
    private let wireless = Endpoint(.loopback, port: 2)

    private var server: ICEAgent { ICEAgent(ours: ours, theirs: theirs, calling: nil) }

    private func check(user: String? = nil, password: String? = nil, with attribute: UInt16? = nil) -> [UInt8] {
        var request = STUNMessage(kind: .request)
        request.attributes[STUNMessage.Attribute.username] = Array((user ?? "\(ours.user):\(theirs.user)").utf8)
        if let attribute { request.attributes[attribute] = [] }
        return request.bytes(signedWith: password ?? ours.password)
    }

    private func errorCode(in reply: [UInt8]?) -> [UInt8]? {
        reply.flatMap { STUNMessage.header(of: $0)?.kind == .refusal ? Array($0[26..<28]) : nil }
    }

    @Test func aCheckWithTheWrongNameOrPasswordIsRefusedAndProvesNothing() {
        var agent = server
        for bytes in [check(user: "other:\(theirs.user)"), check(password: "wrong")] {
            let (reply, isFromPeer) = agent.accept(bytes, from: wired)
            #expect(errorCode(in: reply) == [4, 1])
            #expect(!isFromPeer && !agent.trusts(wired) && agent.peer == nil)
        }
    }

    @Test func aPeerThatWillNotControlIsToldOfTheConflict() {
        var agent = server
        #expect(
            errorCode(in: agent.accept(check(with: STUNMessage.Attribute.controlled), from: wired).reply) == [4, 87])
        #expect(agent.peer == nil)
    }

    @Test func everyProvenPathIsHeardAndTheOneInUseIsAnswered() {
        var agent = server
        _ = agent.accept(check(), from: wired)
        agent.follow(wireless)
        _ = agent.accept(check(), from: wireless)
        #expect(agent.peer == wired && agent.trusts(wireless))
        _ = agent.accept(check(with: STUNMessage.Attribute.useCandidate), from: wireless)
        #expect(agent.peer == wireless)
        agent.follow(wired)
        #expect(agent.peer == wired)
    }

    @Test func aClientTakesOnlyTheAnswerToItsOwnCheckAndOnlyOnce() throws {
        var host = server
        var client = ICEAgent(ours: theirs, theirs: ours, calling: wired)
        let unasked = try #require(host.accept(check(), from: wireless).reply)
        #expect(!client.accept(unasked, from: wired).isFromPeer)
        let request = client.check(now: .now, isOpen: false) ?? []
        let reply = try #require(host.accept(request, from: wireless).reply)
        #expect(!client.accept(reply, from: wireless).isFromPeer && !client.hasPath)
        #expect(client.accept(reply, from: wired).isFromPeer && client.hasPath)
        #expect(!client.accept(reply, from: wired).isFromPeer)
    }

    @Test func newCredentialsRestartItAndCandidatesDoNot() throws {
        var agent = server
        _ = agent.accept(check(), from: wired)
        let same = (theirs.iceLines + ["a=candidate:1 1 udp 1 a.local 9 typ host"]).joined(separator: "\r\n")
        for fragment in [same, "a=end-of-candidates"] { #expect(try !agent.restart(ifAskedBy: ICEFragment(fragment))) }
        for fragment in ["", "a=ice-ufrag:new", "a=ice-ufrag:new\na=ice-pwd:\(theirs.password)"] {
            #expect(throws: Failure.self) { try agent.restart(ifAskedBy: ICEFragment(fragment)) }
        }

        #expect(try agent.restart(ifAskedBy: ICEFragment("a=ice-ufrag:new\na=ice-pwd:secret")))
        #expect(agent.peer == wired && agent.ours.fingerprint == ours.fingerprint)
        #expect(!agent.accept(check(), from: wireless).isFromPeer)
        let renewed = check(user: "\(agent.ours.user):new", password: agent.ours.password)
        #expect(agent.accept(renewed, from: wireless).isFromPeer)
    }
}
