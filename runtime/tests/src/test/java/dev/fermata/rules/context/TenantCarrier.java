package dev.fermata.rules.context;

import dev.fermata.ContextCarrier;

/** A carrier that can be made to fail. */
enum TenantCarrier implements ContextCarrier<String> {
    INSTANCE;

    static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    /** The value that it refuses to install. */
    static final String POISON = "poison";

    @Override
    public String capture() {
        return TENANT.get();
    }

    @Override
    public void install(String state) {
        if (POISON.equals(state)) {
            throw new IllegalStateException(POISON);
        }
        TENANT.set(state);
    }
}
