package dev.fermata.demo.raft;

import static com.google.common.truth.Truth.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class MessageTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "put tea",
                "elect a term 2 log 3@1",
                "vote b term 2 yes",
                "vote b term 2 no",
                "append a term 2 after 0@0 commit 0",
                "append a term 2 after 3@1 commit 3 tea@2 j@m@2",
                "ack b term 2 has 5",
                "ack b term 2 retry 1"
            })
    void readsWhatItWrites(String text) {
        assertThat(Message.parse(text).map(Message::toString)).hasValue(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "hello", "put", "vote b term two yes", "elect a term 2 log 3", "elect a term 2 log -1@1"})
    void ignoresOtherText(String text) {
        assertThat(Message.parse(text)).isEmpty();
    }
}
