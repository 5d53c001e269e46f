import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** The JDK's ThreadPoolExecutor on the main rows, speaking the protocol of harness/case.cpp. */
final class JdkPools {
  private interface Workload {
    /** Does `count` operations, and returns the time of each if the row wants quantiles. */
    long[] run(ThreadPoolExecutor pool, int count) throws Exception;
  }

  private interface Operation {
    void run(ThreadPoolExecutor pool) throws Exception;
  }

  private record Row(int workers, int count, Workload workload) {}

  private static final int BOUND = 16_384;
  private static final int WARM_UP_ROUNDS = 3;
  private static final Map<String, Supplier<BlockingQueue<Runnable>>> QUEUES = new LinkedHashMap<>();
  private static final Map<String, Row> ROWS = new LinkedHashMap<>();

  static {
    QUEUES.put("jdk-array", () -> new ArrayBlockingQueue<>(BOUND));
    QUEUES.put("jdk-linked", () -> new LinkedBlockingQueue<>(BOUND));
    QUEUES.put("jdk-hand-off", SynchronousQueue::new);

    ROWS.put("post/1p1w", new Row(1, 1_000_000, flood(1, () -> {})));
    ROWS.put("post/1p2w", new Row(2, 1_000_000, flood(1, () -> {})));
    ROWS.put("post/4p4w", new Row(4, 1_000_000, flood(4, () -> {})));
    ROWS.put("post/2p64w", new Row(64, 1_000_000, flood(2, () -> {})));
    ROWS.put("submit/get", new Row(2, 30_000, timeEach(pool -> pool.submit(() -> 1).get())));
    ROWS.put("submit/fan-out", new Row(8, 20_000, timeEach(JdkPools::fanOut)));
    ROWS.put("work/1us", new Row(2, 500_000, flood(1, JdkPools::workOneMicrosecond)));
    ROWS.put("sleep/200w", new Row(200, 200_000, flood(1, () -> LockSupport.parkNanos(1_000_000))));
  }

  private JdkPools() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments.length == 0) {
      for (String row : ROWS.keySet()) {
        for (String queue : QUEUES.keySet()) System.out.println(row + " " + queue + " noisy");
      }
      return;
    }
    Row row = ROWS.get(arguments[0]);
    BlockingQueue<Runnable> queue = QUEUES.get(arguments[1]).get();
    // A hand-off can take a hundred times as long as a queued task.
    int divisor = Integer.parseInt(arguments[2]) * (queue instanceof SynchronousQueue ? 5 : 1);
    var pool = new ThreadPoolExecutor(
        row.workers(), row.workers(), 1, TimeUnit.MINUTES, queue, JdkPools::waitForRoom);
    pool.prestartAllCoreThreads();
    try {
      measure(pool, row.workload(), row.count() / divisor);
    } finally {
      pool.shutdown();
    }
  }

  private static void measure(ThreadPoolExecutor pool, Workload workload, int count) throws Exception {
    for (int i = 0; i < WARM_UP_ROUNDS; i++) workload.run(pool, count / WARM_UP_ROUNDS);
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    long cpuStart = system.getProcessCpuTime();
    long start = System.nanoTime();
    long[] samples = workload.run(pool, count);
    double elapsed = System.nanoTime() - start;
    double cpu = system.getProcessCpuTime() - cpuStart;

    System.out.println("time " + elapsed / count + "\ncpu " + cpu / count);
    if (samples.length == 0) return;
    Arrays.sort(samples);
    System.out.println("median " + samples[count / 2] + "\np99 " + samples[count * 99 / 100]);
  }

  private static void waitForRoom(Runnable task, ThreadPoolExecutor pool) {
    try {
      pool.getQueue().put(task);
    } catch (InterruptedException interrupted) {
      throw new RejectedExecutionException(interrupted);
    }
  }

  private static Workload flood(int producers, Runnable task) {
    return (pool, count) -> {
      long goal = pool.getCompletedTaskCount() + count;
      List<Thread> threads = new ArrayList<>();
      for (int index = 0; index < producers; index++) {
        int share = (count + index) / producers;
        threads.add(new Thread(() -> {
          for (int i = 0; i < share; i++) pool.execute(task);
        }));
      }
      threads.forEach(Thread::start);
      for (Thread thread : threads) thread.join();
      while (pool.getCompletedTaskCount() < goal) LockSupport.parkNanos(100_000);
      return new long[0];
    };
  }

  private static Workload timeEach(Operation operation) {
    return (pool, count) -> {
      long[] samples = new long[count];
      for (int i = 0; i < count; i++) {
        long start = System.nanoTime();
        operation.run(pool);
        samples[i] = System.nanoTime() - start;
      }
      return samples;
    };
  }

  private static void fanOut(ThreadPoolExecutor pool) throws Exception {
    List<Future<Integer>> futures = new ArrayList<>();
    for (int i = 0; i < 5; i++) futures.add(pool.submit(() -> 1));
    for (Future<Integer> future : futures) future.get();
  }

  private static void workOneMicrosecond() {
    long end = System.nanoTime() + 1000;
    while (System.nanoTime() < end) Thread.onSpinWait();
  }
}
