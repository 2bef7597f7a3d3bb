/// Every operation. They are declared by subject in `Routes/`.
package enum API {
    package static let all: [any AnyOperation] =
        core + devices + pairing + remote + playback + picks + watching + timers + server + renderer + screens + whip
        + https + phone + shortcuts + backups
}
