import RokuKit

/// The apps, inputs and channels that a simulated Roku starts with.
enum RokuCatalog {
    static let apps = [
        RokuApp(id: "tvinput.hdmi1", name: "HDMI 1"),
        RokuApp(id: "tvinput.hdmi2", name: "HDMI 2"),
        RokuApp(id: RokuApp.tunerID, name: "Live TV"),
        RokuApp(id: "12", name: "Netflix"),
        RokuApp(id: "13", name: "Prime Video"),
        RokuApp(id: YouTubeLink.appID, name: "YouTube"),
        RokuApp(id: "22297", name: "Spotify"),
        RokuApp(id: "606242", name: "Kids & Family"),
        RokuApp(id: RokuMedia.Receiver.mediaAssistantID, name: "Media Assistant"),
    ]

    /// These tell a position but no duration, as the real ones do.
    static let appsWithoutDuration = ["12", "13"]

    static let channels = [
        (number: "2.1", name: "News", program: "The Morning Report", signal: "-52"),
        (number: "5.1", name: "Films", program: "A Long Way North", signal: "n/a"),
        (number: "14.3", name: "Cooking", program: "Soup of the Day", signal: "-71"),
    ]
}
