package dev.fermata.demo.signup;

import static dev.fermata.reactor.ReactorAsync.asyncMono;
import static dev.fermata.reactor.ReactorAsync.await;

import reactor.core.publisher.Mono;

/** Gives each name to one user. */
@SuppressWarnings("NullAway") // An await of an empty Mono gives null, and those of a Boolean here are never empty.
final class Signups {
    /** The table of users. */
    interface Users {
        Mono<Boolean> exists(String name);

        Mono<Void> save(String name);

        /** Returns false if the name was there already. */
        Mono<Boolean> saveIfAbsent(String name);
    }

    private final Users users;

    Signups(Users users) {
        this.users = users;
    }

    /** Has a bug: another request can take the name between the two awaits. */
    Mono<String> signUp(String name) {
        return asyncMono(() -> {
            if (await(users.exists(name))) {
                return "taken";
            }
            await(users.save(name));
            return "welcome";
        });
    }

    Mono<String> signUpCorrected(String name) {
        return asyncMono(() -> await(users.saveIfAbsent(name)) ? "welcome" : "taken");
    }
}
