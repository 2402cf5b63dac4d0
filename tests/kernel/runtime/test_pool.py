"""Each test has a process of its own, since the pool starts once."""

import signal

import pytest

THREAD_COUNTS = ["1", "2"]


def test_threads_follow_the_affinity_and_the_cap(two_cpus, run_python):
    script = """
        cpus = sorted(os.sched_getaffinity(0))[: int(os.environ["CPUS"])]
        os.sched_setaffinity(0, cpus)
        before = native_threads()
        check_churn()
        started = native_threads() - before
        assert all(sorted(os.sched_getaffinity(int(thread))) == cpus for thread in started)
        print(len(started))
    """
    # The launching thread works too, and one more thread only looks out for signals.
    assert run_python(script, CPUS="2", IRKIT_NUM_THREADS="64") == "2\n"
    assert run_python(script, CPUS="2", IRKIT_NUM_THREADS="1") == "1\n"
    assert run_python(script, CPUS="1") == "1\n"


def test_a_wrong_thread_count_is_named(run_python):
    output = run_python("""
        for text in ("0", "-1", "two", " 1 "):
            os.environ["IRKIT_NUM_THREADS"] = text
            try:
                check_churn()
            except ValueError as error:
                print(error)
    """)
    assert output.count("IRKIT_NUM_THREADS must be a positive integer") == 3


def test_small_launches_start_no_thread(two_cpus, run_python):
    assert "True" in run_python("""
        @ik.kernel
        def clear(x):
            x[ik.ABSOLUTE_POS] = 0

        before = native_threads()
        for _ in range(3):
            clear[4, 32](np.ones(128))
        print(native_threads() == before)
    """)


def test_idle_threads_sleep(two_cpus, run_python):
    assert "True" in run_python("""
        def activity():
            return [open(f"/proc/self/task/{thread}/schedstat").read() for thread in started]

        before = native_threads()
        check_churn()
        started = native_threads() - before
        for _ in range(30):
            earlier = activity()
            time.sleep(0.3)
            if is_idle := activity() == earlier:
                break
        check_churn()
        print(is_idle)
    """)


def test_one_long_cube_does_not_hold_up_the_rest(two_cpus, run_python):
    assert "done" in run_python("""
        @ik.kernel
        def first_waits_for_the_rest(finished):
            if ik.CUBE_POS == 0:
                while ik.atomic_load(finished, 0) < ik.CUBE_COUNT - 1:
                    ik.spin_loop()
            else:
                ik.atomic_add(finished, 0, 1)

        first_waits_for_the_rest[100, 1](np.zeros(1, np.int64))
        print("done")
    """)


def test_each_cube_runs_once_under_contention(run_python):
    assert "done" in run_python("""
        @ik.kernel
        def mark(counts, trips):
            for _ in range(trips):
                counts[ik.CUBE_POS] += 1

        def launch_many(seed):
            for cubes in np.random.default_rng(seed).integers(1, 3000, 500).tolist():
                counts = np.zeros(cubes, np.int32)
                mark[cubes, 1](counts, 2)
                assert (counts == 2).all()
                if cubes % 16 == 0:
                    time.sleep(0.0002)

        # More threads than CPUs, so that they are preempted at awkward moments.
        os.sched_getaffinity = lambda _: range(7)
        threads = [threading.Thread(target=launch_many, args=[seed]) for seed in range(3)]
        for thread in threads:
            thread.start()
        launch_many(3)
        for thread in threads:
            thread.join()
        print("done")
    """)


def test_an_endless_launch_blocks_neither_python_nor_other_launches(run_python):
    assert "done" in run_python("""
        stop, counts = np.zeros(1, np.int32), np.zeros(4, np.int64)
        thread = threading.Thread(target=count_until[4, 1], args=(stop, counts))
        thread.start()
        while not counts.any():
            time.sleep(0.01)
        check_churn()
        stop[0] = 1
        thread.join()
        print("done")
    """)


def test_fork(two_cpus, run_python):
    assert "0 0" in run_python("""
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)

        def status_of_child():
            if child := os.fork():
                return os.waitpid(child, 0)[1]
            check_churn()
            os._exit(len(native_threads()) < 3)

        check_churn()
        after_launch = status_of_child()
        stop, counts = np.zeros(1, np.int32), np.zeros(4, np.int64)
        thread = threading.Thread(target=count_until[4, 1], args=(stop, counts))
        thread.start()
        while not counts.any():
            time.sleep(0.01)
        during_launch = status_of_child()
        stop[0] = 1
        thread.join()
        check_churn()
        print(after_launch, during_launch)
    """)


def test_exit_with_a_launch_in_progress(run_python):
    assert "leaving" in run_python("""
        def launch_for_ever():
            while True:
                check_churn()

        check_churn()
        stop, counts = np.zeros(1, np.int32), np.zeros(4, np.int64)
        threading.Thread(target=count_until[4, 1], args=(stop, counts), daemon=True).start()
        threading.Thread(target=launch_for_ever, daemon=True).start()
        while not counts.any():
            time.sleep(0.01)
        print("leaving")
    """)


ENDLESS = {
    "one endless cube": "count_until[1, 1](stop, counts)",
    "many endless cubes": "count_until[64, 1](stop, counts)",
    "only a worker is left": "second_is_endless[2, 1](stop, counts)",
    "countless short cubes": "count_once[2**50, 1](counts)",
}


@pytest.mark.parametrize("threads", THREAD_COUNTS)
def test_ctrl_c(start_python, threads):
    child = start_python(
        f"""
        @ik.kernel
        def second_is_endless(stop, counts):
            while ik.atomic_load(stop, 0) == 0 and ik.CUBE_POS == 1:
                ik.atomic_add(counts, 0, 1)
            for _ in range(20_000_000):
                if ik.atomic_load(counts, 0):
                    break

        @ik.kernel
        def count_once(counts):
            ik.atomic_add(counts, 0, 1)

        def announce(counts):
            while not counts.any():
                time.sleep(0.01)
            print("running", flush=True)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        for launch in [{", ".join("lambda: " + call for call in ENDLESS.values())}]:
            stop, counts = np.zeros(1, np.int32), np.zeros(64, np.int64)
            threading.Thread(target=announce, args=[counts]).start()
            try:
                launch()
            except KeyboardInterrupt:
                at_the_interrupt = counts.copy()
                time.sleep(0.05)
                print("all stopped:", (counts == at_the_interrupt).all(), flush=True)
            check_churn()
        """,
        IRKIT_NUM_THREADS=threads,
    )
    for case in ENDLESS:
        assert child.stdout.readline() == "running\n", case
        child.send_signal(signal.SIGINT)
        assert child.stdout.readline() == "all stopped: True\n", case
    assert child.wait() == 0


@pytest.mark.parametrize("threads", THREAD_COUNTS)
def test_handlers_that_do_not_raise_lose_no_work(run_python, threads):
    script = """
        @ik.kernel
        def churn_until(stop, results):
            state, trips = ik.CUBE_POS, 0
            while ik.atomic_load(stop, 0) < 3:
                state = (state * 5 + 1) & 0xFFFFFF
                trips += 1
            results[ik.CUBE_POS, 0] = state
            results[ik.CUBE_POS, 1] = trips + 1

        def on_alarm(*_):
            check_churn()
            stop[0] += 1
            if stop[0] < 3:
                signal.setitimer(signal.ITIMER_REAL, 0.01)

        stop, results = np.full(1, 3, np.int32), np.zeros((4, 2), np.int64)
        churn_until[4, 1](stop, results)
        check_churn()
        stop[0] = results[:] = 0
        signal.signal(signal.SIGALRM, on_alarm)
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        churn_until[4, 1](stop, results)
        for cube, (state, trips) in enumerate(results.tolist()):
            assert trips > 0 and state == churned(cube, trips - 1)
        print(stop[0])
    """
    assert run_python(script, IRKIT_NUM_THREADS=threads) == "3\n"


def test_printing_keeps_its_place_among_pythons(run_python):
    script = """
        @ik.kernel
        def say(number):
            print("kernel", number)

        for number in range(3):
            print("python", number)
            say[1, 1](number)
    """
    lines = run_python(script, PYTHONUNBUFFERED="").splitlines()
    assert lines == [f"{who} {number}" for number in range(3) for who in ("python", "kernel")]
