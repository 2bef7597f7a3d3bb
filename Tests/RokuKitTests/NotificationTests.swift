import Testing

@testable import RokuKit

@Suite struct NotificationTests {
    @Test(
        arguments: [
            (#"{"notify":"power-mode-changed","param-power-mode":"power-on"}"#, .power(.on)),
            (#"{"notify":"power-mode-changed","param-power-mode":"ready"}"#, .power(.standby)),
            (#"{"notify":"volume-changed","param-volume":"9","param-mute":"true"}"#, .volume(level: 9, muted: true)),
            (#"{"notify":"volume-changed","param-volume":9,"param-mute":false}"#, .volume(level: 9, muted: false)),
            (#"{"notify":"volume-changed","param-volume":"900"}"#, .volume(level: nil, muted: nil)),
            (#"{"notify":"plugin-ui-run","param-channel-id":"12"}"#, .stale),
            (#"{"notify":"textedit-closed","param-textedit-id":"4"}"#, .textField(nil)),
            (#"{"notify":"authenticate","param-methods":["jwt"]}"#, nil),
        ] as [(String, RokuEvent?)])
    func readsNotifications(text: String, event: RokuEvent?) throws {
        #expect(RokuEvent(try ECP2Message(parsing: text)) == event)
    }

    @Test func aChangeKeepsWhatTheFieldsOpeningTold() throws {
        var state = RokuState()
        for text in [
            #"{"notify":"textedit-opened","param-textedit-id":"4","param-max-length":"75","param-masked":"true"}"#,
            #"{"notify":"textedit-changed","param-textedit-id":"4","param-text":"a"}"#,
        ] {
            _ = state.apply(try #require(RokuEvent(try ECP2Message(parsing: text))))
        }
        let field = try #require(state.textField)
        #expect(field.text == "a" && field.maximumLength == 75 && field.isMasked == true)
    }
}
