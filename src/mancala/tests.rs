use super::*;

fn board(stones: u64) -> Board {
    Board::new(&stones.into()).unwrap()
}

fn sow(bins: &mut [u64], bin: usize) {
    assert_eq!(bins[bin - 1], bin as u64);
    bins[bin - 1] = 0;
    bins[..bin - 1].iter_mut().for_each(|stones| *stones += 1);
}

fn can_be_cleared(bins: &[u64]) -> bool {
    let after = |bin| {
        let mut bins = bins.to_vec();
        sow(&mut bins, bin);
        bins
    };
    bins.iter().all(|&stones| stones == 0)
        || (1..=bins.len()).any(|bin| bins[bin - 1] == bin as u64 && can_be_cleared(&after(bin)))
}

#[test]
fn the_order_of_play_clears_the_board() {
    for stones in 0..300 {
        let mut bins: Vec<u64> = board(stones).bins().collect();
        assert_eq!(bins.iter().sum::<u64>(), stones);
        board(stones).order_of_play().for_each(|bin| sow(&mut bins, bin as usize));
        assert!(bins.iter().all(|&stones| stones == 0));
    }
}

#[test]
fn a_board_matches_exactly_when_some_play_clears_it() {
    for code in 0..6u64.pow(5) {
        let bins: Vec<u64> = (0..5).map(|place| code / 6u64.pow(place) % 6).collect();
        let typed: Vec<Int> = bins.iter().map(|&stones| stones.into()).collect();
        assert_eq!(board(bins.iter().sum()).matches(&typed), can_be_cleared(&bins), "{bins:?}");
    }
}

#[test]
fn the_batched_length_equals_the_plain_one() {
    let budget = Budget::default();
    for stones in (0..5000).chain([123_456_789, 98_765_432_101]) {
        assert_eq!(board(stones).length(&budget).unwrap(), board(stones).bins().count() as u64);
    }
    assert_eq!(board(10u64.pow(18)).length(&budget).unwrap(), 1_772_453_853);
}

#[test]
fn one_stone_fewer_than_the_fewest_does_not_reach_the_bin() {
    let budget = Budget::default();
    let fewest = |bin: u64| Board::first_using(&bin.into(), &budget).unwrap().stones();
    // OEIS A002491.
    assert_eq!((1..=10).map(fewest).collect::<Vec<_>>(), [1, 2, 4, 6, 10, 12, 18, 22, 30, 34]);
    for bin in (1..500).chain([56_049_912, HIGHEST_BIN]) {
        assert_eq!(board(fewest(bin)).length(&budget).unwrap(), bin);
        assert_eq!(board(fewest(bin) - 1).length(&budget).unwrap(), bin - 1);
    }
}

#[test]
fn the_next_move_is_the_lowest_full_bin() {
    for stones in (0..5000).chain([123_456_789, MOST_STONES]) {
        let plain = board(stones).bins().zip(1..).find(|(stones, bin)| stones == bin).map(|(_, bin)| bin);
        assert_eq!(board(stones).next_move(), plain);
    }
    let fewest = Board::first_using(&HIGHEST_BIN.into(), &Budget::default()).unwrap();
    assert_eq!(fewest.next_move(), Some(HIGHEST_BIN));
}
