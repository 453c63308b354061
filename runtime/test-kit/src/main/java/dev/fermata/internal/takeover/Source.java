package dev.fermata.internal.takeover;

/**
 * Where a job was meant to run.
 *
 * @param name what its tasks are called
 * @param executor an executor, a scheduler or a worker
 * @param parent the scheduler of a worker, or else the executor again
 * @param isSerial whether it runs one job at a time, in order
 */
record Source(String name, Object executor, Object parent, boolean isSerial) {
    Source(String name, Object executor, boolean isSerial) {
        this(name, executor, executor, isSerial);
    }

    @SuppressWarnings("ReferenceEquality")
    boolean belongsTo(Object other) {
        return executor == other || parent == other;
    }
}
